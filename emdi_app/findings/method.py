"""The method in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from emdi_app.translations import joined, listed, t
from emdi_core.index.formulas import Weights
from emdi_core.messages import Message

if TYPE_CHECKING:
    from emdi_core.scores.trial import Trial

FORMULAS = (
    (
        Message("Naive Bayes gives P, the chance that a post is positive, from its features ω (eq. 1)."),
        r"P \propto P(\text{+}) \textstyle\prod_k P(\omega_k \mid \text{+})",
    ),
    (
        Message("Influence I weighs its likes L, shares R and comments C (eq. 8). The weights add up to 1."),
        r"\begin{aligned} I = {} & \alpha \ln(L+1) + \beta \ln(R+1) \\ & + \gamma \ln(C+1) \end{aligned}",
    ),
    (
        Message("Intensity S grows with feeling of either kind, and with influence (eq. 9)."),
        r"S = |P - 0.5| \, (1 + I)",
    ),
    (
        Message(
            "The load X is the sum of S over a period's posts, and the index D puts it between 0.5 and 1 "
            "(eq. 10)."
        ),
        r"D = \frac{1}{1 + e^{-X/s}}",
    ),
    (
        Message(
            "The Mann-Kendall test counts rises against falls (eq. 3). If it finds a trend, Holt-Winters "
            "forecasts D."
        ),
        r"MK = \sum_{i<j} \operatorname{sgn}(D_j - D_i)",
    ),
)
DEPARTURES = (
    (
        Message("The index has a scale"),
        Message(
            "The paper prints s = 1. The index is then exactly 1 from a load of 37, so real data draws a "
            "flat line. EMDI sets s so that the busiest period reads 0.95. Every new record reads 0.95 too, "
            "so sentences, rankings, alerts and quantities use the load."
        ),
    ),
    (
        Message("A bigger crawl is not more demand"),
        Message(
            "The paper's posts were all about masks. When most collected posts name no material, EMDI gives "
            "the load per 1,000 posts collected, which cancels the size of each day's crawl."
        ),
    ),
    (
        Message("Missing data is not falling demand"),
        Message(
            "A period with too few posts is a gap, and one whose collection is incomplete is provisional. "
            "Neither is used for the scale, the trend or a forecast."
        ),
    ),
    (
        Message("Sentiment has three classes and is calibrated"),
        Message(
            "Plain Naive Bayes is nearly certain of most posts, so |P − 0.5| would tell little. EMDI adds a "
            "neutral class, which counts half, and calibrates P on posts that the model did not see."
        ),
    ),
    (
        Message("The Holt-Winters variant with the lower error is used"),
        Message(
            "Step 4 of Algorithm 2, as printed, picks the higher error, omits the root and uses the first "
            "model's errors twice. EMDI follows the stated intent, and keeps forecasts within the index's "
            "range."
        ),
    ),
    (
        Message("A second trend verdict, and a recommended forecast"),
        Message(
            "The paper's test treats days as independent, and so finds trends in drifting noise. "
            "Holt-Winters extends straight lines, while attention surges and then decays. Both stay, beside "
            "methods that allow for this."
        ),
    ),
    (
        Message("The paper's data is not included"),
        Message(
            "Its corpus is given out only on application, and no public copy of its Red Cross series was "
            "found. The demo uses other real posts, so its figures differ from the paper's."
        ),
    ),
)


def trial(found: "Trial") -> str:
    language = t("There is no model for this language, so P is 0.5.") if found.foreign else ""
    if not found.mentioned:
        return joined([language, t("It mentions no listed material.")])
    need = (
        t("Stated need: {materials}.", materials=listed(found.needed))
        if found.needed
        else t("It states no need.")
    )
    return joined([language, t("It mentions: {materials}.", materials=listed(found.mentioned)), need])


def working(found: "Trial", counts: Sequence[int], weights: Weights) -> list[str]:
    terms = " + ".join(
        f"{weight:.2f} × ln({count} + 1)" for weight, count in zip(weights, counts, strict=True)
    )
    return [
        f"I = {terms} = {found.influence:.3f}",
        f"S = |{found.p_positive:.3f} − 0.5| × (1 + {found.influence:.3f}) = {found.intensity:.3f}",
    ]
