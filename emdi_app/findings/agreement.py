"""Agreement with a reference, and what the weights change."""

from emdi_app.findings.words import DIRECTIONS, STATES, span, weights_text
from emdi_app.translations import joined, listed, say, t
from emdi_core.messages import Message
from emdi_core.validation import Envelope, Validation, WeightMap

VERDICTS = {
    "agrees": Message("agrees"),
    "disagrees": Message("disagrees"),
    "no evidence": Message("no evidence"),
    "too few days": Message("too few days"),
}
_AGAINST_COUNT = {
    "better": Message("The index tracks the reference better than a plain count of posts does."),
    "worse": Message(
        "A plain count of posts tracks the reference better: sentiment and influence do not help here."
    ),
    "no different": Message(
        "A plain count of posts does about as well: sentiment and influence are not shown to add anything "
        "here."
    ),
}


def verdict(validation: Validation) -> str:
    return joined(
        [t("Verdict: {verdict}.", verdict=VERDICTS[validation.index.verdict]), say(validation.index.reason)]
    )


def lag_words(lag: int, period: str) -> str:
    if lag == 0:
        return t("at the same time")
    return (
        t("{span} earlier", span=span(lag, period)) if lag > 0 else t("{span} later", span=span(-lag, period))
    )


def details(validation: Validation, period: str) -> list[str]:
    sentences = []
    if validation.correlation is not None:
        sentences.append(
            t(
                "Over {span} in common, the correlation of the index with the reference is {r:.2f}.",
                span=span(validation.periods, period),
                r=validation.correlation,
            )
        )
    if validation.index.lag is not None:
        sentences.append(
            t(
                "Compared with the reference, the posts move {when}.",
                when=lag_words(validation.index.lag, period),
            )
        )
    if validation.index.lag and (found := validation.index.lagged_changes):
        sentences.append(
            t(
                "Allowing for that, their changes correlate at {r:.2f} ({low:.2f} … {high:.2f}).",
                **vars(found),
            )
        )
    if validation.index_against_count:
        sentences.append(say(_AGAINST_COUNT[validation.index_against_count]))
    return sentences


def envelope(found: Envelope) -> str:
    spread = t(
        "Over all possible weights, the index moves by at most {spread:.3f} in any period.",
        spread=found.largest_spread,
    )
    if not found.depends_on_weights:
        return joined(
            [
                t(
                    "No conclusion depends on the weights: the busiest period, the overall trend and the "
                    "recent change stay the same."
                ),
                spread,
            ]
        )
    sentences = {
        "busiest_periods": t("The busiest period can be: {values}.", values=listed(found.busiest_periods)),
        "directions": t(
            "The overall trend can be: {values}.", values=listed(DIRECTIONS[d] for d in found.directions)
        ),
        "recent_verdicts": t(
            "The recent change can be: {values}.", values=listed(STATES[v] for v in found.recent_verdicts)
        ),
    }
    return joined(
        [t("The weights matter here."), *(sentences[name] for name in found.depends_on_weights), spread]
    )


def best_weights(found: WeightMap) -> str:
    if found.best is None:
        return joined([t("No other weights are offered."), say(found.reason or "")])
    return t(
        "Chosen on the periods before {split}, the weights {weights} beat the paper's on the later ones: "
        "a correlation of {best:.2f} against {paper:.2f}.",
        split=found.split,
        weights=weights_text(*found.best),
        best=found.later_best,
        paper=found.later_paper,
    )


def table_key() -> str:
    return t(
        "The table uses the load, period against the same period, with 95% intervals that allow for each "
        "period resembling the one before. Any two surges look alike, so “agrees” needs their ups and downs "
        "to match, at the best lead or lag."
    )
