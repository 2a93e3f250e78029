"""The controls of the table lab."""

from ltviz.labs import kit as lt
from ltviz.model.pca import clouds

NEAR_PLANE = "near-plane"
_MOST = 1_000_000
_GENERATED = {"data": (NEAR_PLANE,)}

DATA = lt.Data(
    "data",
    "Data",
    "iris",
    help="A bundled table, points near a plane, or your own table.",
    samples=("iris", "wine", "digits", "auto"),
    generated={NEAR_PLANE: "Points near a plane"},
)
COMPONENTS = lt.Integer(
    "components",
    "Components k",
    2,
    0,
    _MOST,
    help="How many components are kept.",
    view=True,
    playable=True,
    slider=(0, 64),
)
STANDARDIZE = lt.Toggle(
    "standardize", "Standardize", False, help="Divide each column by its standard deviation."
)
CENTER = lt.Toggle("center", "Subtract the mean", True, help="Off, the components pass through the origin.")
SHOW = lt.Choice(
    "show",
    "Show",
    "loadings",
    {
        "rows": "A few rows",
        "loadings": "Loadings",
        "biplot": "Biplot",
        "reconstruction": "Reconstruction",
        "deflation": "Deflation, step k",
        "space": "Three columns in 3-D",
    },
    help="What goes with the scores.",
    view=True,
)
SCALING = lt.Choice(
    "scaling",
    "Scaling",
    "distance",
    {"distance": "Scores and loadings", "covariance": "Loadings times √λ"},
    help="The first keeps distances between rows. The second gives the scores variance 1, so that the arrows "
    "show the columns’ spreads and correlations.",
    view=True,
    when={"show": ("biplot",)},
)
ROW = lt.Integer(
    "row",
    "Complete row",
    1,
    1,
    _MOST,
    help="The row that is rebuilt, counted among the complete rows.",
    view=True,
    when={"show": ("reconstruction",)},
)
TURN = lt.Real(
    "turn",
    "Turn (°)",
    335,
    0,
    360,
    help="From where the 3-D points are seen.",
    view=True,
    when={"show": ("space",)},
)
THICKNESS = lt.Real(
    "thickness",
    "Thickness",
    clouds.THIN,
    0,
    clouds.THICKEST,
    help="The standard deviation across the plane.",
    when=_GENERATED,
)
LABEL = lt.Column(
    "label",
    "Color by",
    "",
    help="The column of classes. It only colors the points.",
    more=True,
    data=DATA,
    holds="class",
    optional=True,
)
COLUMNS = lt.Columns(
    "columns",
    "Columns",
    (),
    help="The columns to analyze: by default the quantities, without a declared target.",
    more=True,
    data=DATA,
    avoids=(LABEL,),
)
X_COMPONENT, Y_COMPONENT = (
    lt.Integer(
        f"{side}_component",
        f"Component on {side}",
        default,
        1,
        _MOST,
        help=f"Whose scores go on the {side} axis.",
        more=True,
        slider=(1, 64),
    )
    for default, side in enumerate("xy", 1)
)
SEED = lt.SEED.but(when=_GENERATED)
