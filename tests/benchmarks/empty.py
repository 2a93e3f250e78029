"""A lab that computes nothing. Its step is what the window itself costs."""

from ltviz.labs import kit as lt

PLACE = lt.Integer("place", "Place", 20, 0, 100, help="Where the line is.")


def present(state, result):
    line = lt.Rule("line", "x", state[PLACE], role="accent")
    figure = lt.Figure("empty", "Nothing", lt.Axis("x", 0, 100), lt.Axis("y", 0, 1), [line])
    return lt.Frame(f"The line is at {state[PLACE]}.", [figure])


def empty_lab(lab_id):
    experiment = lt.Experiment(
        hint="",
        fields=(PLACE,),
        figures={"empty": {}},
        readouts=lt.Readouts(),
        compute=lambda inputs, context: 0,
        present=present,
    )
    return lt.Lab(id=lab_id, experiments=[experiment], presets=[])
