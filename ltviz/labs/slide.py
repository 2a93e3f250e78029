"""What a scene of text or a picture alone has in place of a lab. Its words are the scene's title and note."""

from ltviz.labs import kit as lt

PICTURE = lt.Data(
    "data",
    "Picture",
    "none",
    help="A picture to show with the text.",
    takes="picture",
    generated={"none": "None"},
)


def present(state: lt.State, result: None) -> lt.Frame:
    if state[PICTURE].own is None:
        return lt.Frame("", [])
    pixels = state[PICTURE].picture.pixels
    rows, columns = pixels.shape[:2]
    marks = [lt.Image("picture", pixels, (0, columns, rows, 0))]
    return lt.Frame(
        "", [lt.Figure("picture", "", lt.blank(0, columns), lt.blank(0, rows), marks, equal=True)]
    )


LAB = lt.Lab(
    id="slide",
    experiments=[
        lt.Experiment(
            hint="",
            fields=(PICTURE,),
            figures={"picture": {}},
            readouts=lt.Readouts[None](),
            compute=lambda inputs, context: None,
            present=present,
        )
    ],
    presets=[],
)
