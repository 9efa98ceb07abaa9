from commands import answer, run


def test_list_says_which_kind_each_count_is():
    rows = {line.split()[0]: line.split()[1:3] for line in run("list", "soma").stdout.splitlines() if line}
    assert (rows["soma"], rows["soma-sofa"]) == (["240", "published"], ["16", "computed"])
    assert "bedlam" not in rows


def test_pieces_are_drawn_with_their_facts():
    text = run("pieces", "tetrasticks").stdout
    assert (text.count("welded"), text.count("chiral")) == (6, 9)
    assert "+---+" in text and "16 free, 25 one-sided" in text


def test_pieces_as_json():
    report = answer("pieces", "tetracubes")
    assert report["orders"] == [{"order": 4, "free": 7, "one_sided": 8, "fixed": 86}]
    assert sum(piece["orientations_in_space"] for piece in report["pieces"]) == 86


def test_the_pieces_of_a_file_are_drawn(tmp_path):
    (tmp_path / "cut.txt").write_text("AAB\nACC")
    assert "cut.txt: 3 shapes, 6 cells in all" in run("pieces", "cut.txt", cwd=tmp_path).stdout


def test_pieces_of_the_other_lattices():
    assert [piece["orientations_in_plane"] for piece in answer("pieces", "trihexes")["pieces"]] == [2, 3, 6]
    assert "/#\\#/#\\#/#\\#/" in run("pieces", "hexiamonds").stdout
    assert "4 shapes, 12 balls in all" in run("pieces", "trispheres").stdout
