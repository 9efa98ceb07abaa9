from polycube.cover.engines.registry import ENGINES, engine_class  # noqa: F401
from polycube.cover.plan import Formulation, Plan  # noqa: F401
