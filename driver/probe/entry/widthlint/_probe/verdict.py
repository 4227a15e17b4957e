"""Runs one finding's call at its control and at its breaking size, and says what that showed."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path

from .._isolation import Ended, isolated
from .._outcome import Launch, Outcome
from .._trial import Trial, run_trial
from .draft import Draft
from .fit import SIZES, Fitted, fit
from .model import Entry, Finding, Unavailable
from .render import Source, source_of

_FAILURES = ("wrong", "fault", "rejected-launch", "hang")
# Another step of the same finding may fail somewhat earlier than its chain.
_CONTROL_DIVISORS = (2, 8)


@dataclass
class Case:
    """A call with its sizes: all that a test needs."""

    source: Source
    draft: Draft | None
    trial: Trial
    control: int
    size: int
    # It is the witness's call, or the user's. Only then does a right result refute the finding.
    is_faithful: bool
    has_run: bool = False


@dataclass
class Verdict:
    verdict: str
    summary: str
    case: Case
    notes: list[str] = field(default_factory=list)
    outcomes: list[Outcome] = field(default_factory=list)
    fitted: Fitted | None = None
    peak_bytes: int = 0


def _pitch(finding: Finding, fitted: Fitted) -> tuple[int, int]:
    """How the quantity that must pass the limit follows the size: its step, and its value at 0."""
    values = []
    for sample in fitted.samples:
        launch = next((one for one in sample.launches if finding.owns(one) is not False), None)
        axis = "xyz".find(finding.sink["target"][-1:])
        if finding.is_launch_limit:
            values.append(launch.grid[axis] if launch and 0 <= axis < len(launch.grid) else 0)
        elif launch and launch.spans:
            values.append(launch.spans.get(finding.sink["target"], max(launch.spans.values())))
        else:
            values.append(sample.largest_span)
    step = values[1] - values[0]
    return step, values[0] - step * SIZES[0]


def _sizes(finding: Finding, fitted: Fitted, given: int | None) -> tuple[int, int]:
    """The control, and the size that should fail."""
    if given and not finding.is_set:
        return given - 1, given
    step, start = _pitch(finding, fitted)
    if step <= 0 and given:
        return given - 1, given
    if step <= 0:
        raise Unavailable("the size at which this call should fail is not known; give --set n=SIZE")
    if finding.is_launch_limit:
        control = (finding.limit - 1 - start) // step
        size = control + 1
    else:
        # The first size whose last slice starts past the limit, so that every term of it wraps.
        control, size = finding.limit // step, -(-finding.limit // step) + 1
    return (min(control, given - 1), given) if given else (control, size)


def _signature(launches: list[Launch]) -> list[object]:
    return [launch.kernel or launch.callers for launch in launches]


class Judge:
    def __init__(
        self, entry: Entry, finding: Finding, trial: Trial, library: str | None, folder: Path
    ) -> None:
        self.entry, self.finding, self.trial = entry, finding, trial
        self.library, self.folder = library, folder
        self.peak_bytes = 0

    def _fit(self, call: Draft | Source) -> Fitted:
        try:
            (fitted,) = isolated(
                fit, (self.trial, self.entry, self.library, call), self.trial.seconds
            )
        except Ended as ended:
            advice = "; give a longer --timeout" if ended.status is None else ""
            raise Unavailable(f"a small call {ended}{advice}") from ended
        if not isinstance(fitted, Fitted):
            raise fitted
        self.peak_bytes = fitted.peak_bytes
        return fitted

    def _run(self, case: Case, sizes: list[int]) -> list[Outcome]:
        setup = "from widthlint.launcher import Launcher\n"
        setup += f"launcher = Launcher({self.library!r})\n" if self.library else ""
        script = self.folder / "call.py"
        script.write_text(setup + case.source.function(), encoding="utf-8")
        outcomes = run_trial(replace(case.trial, file=str(script)), sizes, case.control)
        self.peak_bytes = max(self.peak_bytes, *(outcome.peak_bytes for outcome in outcomes))
        return outcomes

    def _run_pair(self, case: Case, notes: list[str]) -> list[Outcome]:
        """Finds a method and a control that work, and changes the case to them."""
        outcomes = self._run(case, [case.control, case.size])
        if outcomes[0].kind == "dependent" and case.trial.method == "slices":
            notes.append(f"the ends of its tensors were watched, since {outcomes[0].text}")
            case.trial = replace(case.trial, method="ends")
            outcomes = self._run(case, [case.control, case.size])
        first, control, trial = outcomes[0], case.control, case.trial
        # Only slices show that no buffer is too small, which a far control might get away with.
        divisors = _CONTROL_DIVISORS if trial.method == "slices" else ()
        for lower in (control - 1, *(control // divisor for divisor in divisors)):
            if outcomes[0].kind not in _FAILURES or not outcomes[0].is_certain or lower < 1:
                break
            # The same buffers must be sparse as at the breaking size.
            case.trial = replace(trial, dense_bytes=trial.dense_bytes * lower // control)
            case.control = lower
            outcomes = self._run(case, [case.control, case.size])
            if outcomes[0].kind == "right":
                notes.append(f"at {control} it already {first.sentence}")
        is_doubtful = outcomes[0].kind == "wrong" or not outcomes[-1].is_certain
        if is_doubtful and not trial.real_memory:
            real = replace(case, control=control, trial=replace(trial, real_memory=True))
            peak_bytes = self.peak_bytes
            real_notes = ["shared pages can change its results, so it ran in real memory"]
            again = self._run_pair(real, real_notes)
            if all(outcome.kind != "memory" for outcome in again):
                case.control, case.trial = real.control, real.trial
                notes += real_notes
                return again
            self.peak_bytes = peak_bytes
            notes.append("real memory would settle it, but too little is free")
        return outcomes

    def _reaches(self, launches: list[Launch]) -> bool | None:
        owned = [self.finding.owns(launch) for launch in launches]
        is_seen = self.trial.profile or self.finding.file.endswith(".py")
        return None if None in owned or not is_seen else any(owned)

    def _on_failure(self, control: Outcome, large: Outcome) -> tuple[str, str]:
        finding, failed_in = self.finding, large.failed_in
        if not large.is_certain:
            return "inconclusive", ", but the shared pages may be the cause"
        if finding.is_launch_limit:
            is_its_kind = large.kind == "rejected-launch"
        else:
            on_host = finding.sink["kind"] == "launch" or finding.check == "width-truncated-size"
            is_its_kind = large.kind != "rejected-launch" or on_host
        if finding.file.endswith(".py") and large.kind in ("fault", "rejected-launch"):
            is_its_kind &= failed_in is not None and finding.owns(failed_in) is not False
        if not is_its_kind:
            return "inconclusive", ": another step fails first"
        # A call that slows down in step with its size would end, given time.
        if (
            large.kind == "hang"
            and 10 * control.seconds * large.size > self.trial.seconds * control.size
        ):
            return "inconclusive", "; give a longer --timeout"
        if self._reaches(control.launches + large.launches) is False:
            return "inconclusive", ", but without the finding's kernel"
        return "confirmed", ""

    def _on_success(
        self, case: Case, fitted: Fitted, control: Outcome, large: Outcome
    ) -> tuple[str, str]:
        small = fitted.samples[-1].launches
        if self._reaches(small + control.launches + large.launches) is False:
            return "inconclusive", ", but it never launches the finding's kernel"
        if not case.is_faithful:
            return "inconclusive", ", but this is not quite the witness's call"
        if not self.finding.is_launch_limit:
            if case.trial.method == "ends":
                return "inconclusive", ", but its values could not be compared"
            if large.uncompared:
                return "inconclusive", f", but {large.uncompared[0]} could not be compared"
        if not self._passes_limit(large):
            return "inconclusive", ", but none of its tensors is as large as the witness says"
        if self.finding.is_undefined:
            # A dispatch may change over a little before the limit, so the control does not tell.
            smaller = self._run(case, [max(case.control // 2, 1)])[0].launches
            if len(small) == len(large.launches) and _signature(smaller) == _signature(
                large.launches
            ):
                return (
                    "latent",
                    ": the signed overflow is undefined behaviour, which happened to work",
                )
        elif _signature(small) == _signature(large.launches):
            return "refuted", ""
        return "refuted", ", by other launches than a smaller call makes"

    def _passes_limit(self, large: Outcome) -> bool:
        spans = [span for launch in large.launches for span in launch.spans.values()]
        is_offset = self.finding.sink["kind"] == "access"
        return not is_offset or max([large.largest_span, *spans]) >= self.finding.limit

    def _conclude(self, case: Case, fitted: Fitted, outcomes: list[Outcome]) -> tuple[str, str]:
        control, large = outcomes[0], outcomes[-1]
        name, variable = self.entry.name, case.source.variable
        if control.kind in ("error", "dependent", "memory"):
            raise Unavailable(f"the call {control.text}")
        if control.kind not in ("right", "refused"):
            return (
                "inconclusive",
                f"{name} {control.sentence}, even at the control {variable} = {control.size}",
            )
        sentence = f"at {variable} = {large.size}, {name} {large.sentence}"
        verdict, tail = "inconclusive", ""
        if large.kind == "refused":
            may_be_cut = large.is_silent and self.finding.check != "width-narrow-offset"
            if may_be_cut:
                tail = ", as it would after a guard and after a size that was cut"
            elif case.is_faithful:
                verdict = "refuted"
            else:
                tail = ", but this is not quite the witness's call"
        elif control.kind == "refused":
            tail = f", and refuses the control {control.size}"
        elif large.kind == "right":
            verdict, tail = self._on_success(case, fitted, control, large)
        elif large.kind in _FAILURES:
            verdict, tail = self._on_failure(control, large)
        return verdict, sentence + tail

    def attempt(self, call: Draft | Source, given: int | None) -> Verdict:
        """`given` is the size to run at, if that need not be measured."""
        fitted = self._fit(call)
        draft, witness_size = fitted.draft, self.finding.growing_size
        control, size = _sizes(self.finding, fitted, draft.size if draft else given)
        if control < 1:
            raise Unavailable("it breaks at every size, so there is no control")
        is_faithful = not draft or (
            not draft.departs and draft.is_complete and size == witness_size
        )
        source = source_of(self.entry, draft) if draft else call
        assert isinstance(source, Source)
        case = Case(source, draft, self.trial, control, size, is_faithful, has_run=True)
        notes = [] if is_faithful else ["the call's shape or settings differ from the witness's"]
        outcomes = self._run_pair(case, notes)
        verdict, summary = self._conclude(case, fitted, outcomes)
        if outcomes[0].kind == "right":
            notes.insert(0, f"the control {source.variable} = {case.control} {outcomes[0].text}")
        return Verdict(verdict, summary, case, notes, outcomes, fitted, self.peak_bytes)

    def best_of(self, drafts: list[Draft]) -> Verdict:
        """A later draft is nearer to the witness, and is tried unless an earlier one confirms."""
        verdicts: list[Verdict] = []
        reasons = []
        pending = [*drafts]
        while pending and not (verdicts and verdicts[-1].verdict == "confirmed"):
            draft = pending.pop(0)
            try:
                verdicts.append(self.attempt(draft, None))
            except Unavailable as reason:
                reasons.append(reason)
                continue
            large = verdicts[-1].outcomes[-1]
            # The witness's sizes do not multiply to its offset, so the size is measured instead.
            if draft.size and large.kind == "right" and not self._passes_limit(large):
                pending.insert(0, replace(draft, size=None))
        if not verdicts:
            raise reasons[0]
        return verdicts[-1]
