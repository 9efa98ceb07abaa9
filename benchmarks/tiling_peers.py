"""General solvers on a puzzle's exact cover matrix, each on one thread. True, False, or None if it cannot tell."""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np

from polycube.cover.problem import ExactCover

Row = tuple[list[int], int, int]  # the options that cover an item, and how few and how many of them are used


def rows_of(problem: ExactCover) -> Iterator[Row]:
    """With one kind of piece the volume decides its count, so that is left out."""
    owners = problem.owners[np.argsort(problem.entries, kind="stable")]
    for item, options in enumerate(np.split(owners, np.cumsum(problem.lengths)[:-1])):
        if item < problem.line or problem.items > problem.line + 1 or not problem.least[: problem.line].all():
            yield options.tolist(), int(problem.least[item]), min(int(problem.most[item]), len(options))


def highs(problem: ExactCover) -> bool | None:
    import highspy

    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.addVars(problem.options, np.zeros(problem.options), np.ones(problem.options))
    solver.changeColsIntegrality(problem.options, np.arange(problem.options), np.ones(problem.options, np.uint8))
    for options, least, most in rows_of(problem):
        solver.addRow(least, most, len(options), np.array(options), np.ones(len(options)))
    solver.run()
    return {"kOptimal": True, "kInfeasible": False}.get(solver.getModelStatus().name)


def cadical(problem: ExactCover) -> bool | None:
    """With a commander encoding for each cell, and a modulo totalizer for each count."""
    from pysat.card import CardEnc, EncType
    from pysat.solvers import Cadical195

    last = problem.options
    with Cadical195() as solver:
        for options, least, most in rows_of(problem):
            literals = [option + 1 for option in options]
            if most > 1:
                for bound, encode in ((least, CardEnc.atleast), (most * (most < len(options)), CardEnc.atmost)):
                    if bound:
                        formula = encode(literals, bound, top_id=last, encoding=EncType.kmtotalizer)
                        solver.append_formula(formula.clauses)
                        last = max(last, formula.nv)
                continue
            while len(literals) > 6:
                groups, literals = [literals[start : start + 4] for start in range(0, len(literals), 4)], []
                for last, group in enumerate(groups, last + 1):  # noqa: B020
                    literals.append(last)
                    solver.append_formula([[-last, *group], *([-one, last] for one in group)])
                    solver.append_formula(combinations([-one for one in group], 2))
            solver.append_formula([*combinations([-one for one in literals], 2), *[literals] * least])
        return solver.solve()


def cp_sat(problem: ExactCover) -> bool | None:
    """With no linearisation, probing or symmetry, which is its fastest way on these."""
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    used = [model.new_bool_var("") for _ in range(problem.options)]
    for options, least, most in rows_of(problem):
        if least == most == 1:
            model.add_exactly_one(used[option] for option in options)
        else:
            model.add_linear_constraint(cp_model.LinearExpr.sum([used[option] for option in options]), least, most)
    settings = solver.parameters
    settings.num_workers = 1
    settings.linearization_level = settings.cp_model_probing_level = settings.symmetry_level = 0
    return {cp_model.OPTIMAL: True, cp_model.INFEASIBLE: False}.get(solver.solve(model))


# Each with the module to import before the clock starts.
PEERS: dict[str, tuple[Callable[[ExactCover], bool | None], str]] = {
    "HiGHS": (highs, "highspy"),
    "CaDiCaL": (cadical, "pysat.solvers"),
    "CP-SAT": (cp_sat, "ortools.sat.python.cp_model"),
}
