"""What the two state files mean. The shapes are bkit's, and unknown fields are left alone."""

import time

from rhachet_runtime import Json

from ._cycle import Progress, as_rate

_HISTORY_KEPT = 100
# bkit for Claude Code stores these beside the phase, and 0 for any other phase.
_PHASE_NUMBERS = {"plan": 1, "design": 2, "do": 3, "check": 4, "act": 5, "archived": 7}


def timestamp() -> str:
    seconds, milliseconds = divmod(time.time_ns() // 1_000_000, 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03}Z"


class Status:
    """The features and their history. `data` has passed `status_fault`."""

    def __init__(self, data: Json | None) -> None:
        self.exists = data is not None
        self.data: Json = data or {}
        blank: Json = {
            "version": "2.0",
            "lastUpdated": None,
            "activeFeatures": [],
            "primaryFeature": None,
            "features": {},
            "pipeline": {"currentPhase": 1, "level": "Starter", "phaseHistory": []},
            "session": {"startedAt": None, "onboardingCompleted": False, "lastActivity": None},
            "history": [],
        }
        self.data |= {key: value for key, value in blank.items() if self.data.get(key) is None}

    @property
    def names(self) -> list[str]:
        return list(self.data["features"])

    @property
    def active(self) -> list[str]:
        """The features that are not archived, the primary one first."""
        names = [name for name in self.names if self.of(name).phase != "archived"]
        return sorted(names, key=lambda name: name != self.data["primaryFeature"])

    @property
    def primary(self) -> str | None:
        name: str | None = self.data["primaryFeature"]
        if name is None or name not in self.data["features"]:
            return None
        return None if self.of(name).phase == "archived" else name

    @property
    def phase(self) -> str | None:
        return None if self.primary is None else self.of(self.primary).phase

    def of(self, name: str) -> Progress:
        feature = self.data["features"][name]
        return Progress(
            _text(feature.get("phase")) or "unknown",
            as_rate(feature.get("matchRate")),
            _count(feature.get("iterationCount")),
        )

    def move(self, name: str, to: Progress, cause: str) -> None:
        now = timestamp()
        feature = self.data["features"].setdefault(name, {"phase": None, "createdAt": now})
        change = {"from": feature.get("phase"), "to": to.phase, "matchRate": to.rate}
        feature.update(
            phase=to.phase, matchRate=to.rate, iterationCount=to.iterations, updatedAt=now
        )
        if "phaseNumber" in feature:
            feature["phaseNumber"] = _PHASE_NUMBERS.get(to.phase, 0)
        if isinstance(feature.get("timestamps"), dict):
            feature["timestamps"]["lastUpdated"] = now
        self.log("phase_transition", feature=name, details=cause, **change)
        self.data["session"]["onboardingCompleted"] = True
        if to.phase != "archived":
            self.make_primary(name)
            return
        self.data["activeFeatures"] = [each for each in self.data["activeFeatures"] if each != name]
        if self.data["primaryFeature"] == name:
            unfinished = (each for each in self.active if self.of(each).phase != "completed")
            self.data["primaryFeature"] = next(unfinished, None)

    def make_primary(self, name: str) -> None:
        self.data["primaryFeature"] = name
        if name not in self.data["activeFeatures"]:
            self.data["activeFeatures"].append(name)

    def start_session(self, level: str) -> None:
        self.data["pipeline"]["level"] = level
        self.data["session"]["startedAt"] = timestamp()

    def log(self, action: str, **details: object) -> None:
        self.data["history"].append({"timestamp": timestamp(), "action": action, **details})
        del self.data["history"][:-_HISTORY_KEPT]

    def touch(self) -> None:
        self.data["lastUpdated"] = self.data["session"]["lastActivity"] = timestamp()


class Memory:
    """What lasts from one session to the next, whatever the feature."""

    def __init__(self, data: Json | None) -> None:
        self.exists = data is not None
        self.data: Json = data or {}

    @property
    def sessions(self) -> int:
        return _count(self.data.get("sessionCount"))

    @property
    def style(self) -> str | None:
        return _text(self.data.get("outputStyle"))

    @property
    def skill(self) -> str | None:
        return _text(self.data.get("activeSkill"))

    def use_skill(self, name: str | None) -> None:
        self.data["activeSkill"] = name

    def start_session(self, level: str) -> None:
        self.data.update(
            sessionCount=self.sessions + 1, level=level, lastSessionStarted=timestamp()
        )

    def end_session(self) -> None:
        self.data["lastSessionEnded"] = timestamp()


def version_of(data: Json) -> str:
    """Version 1 need not state itself, but only it has a `currentFeature`."""
    return str(data.get("version") or ("1.0" if "currentFeature" in data else "2.0"))


def status_fault(data: Json) -> str | None:
    """Why this cannot be a status, if it cannot. A missing field is no fault."""
    for kind, wanted, keys in (
        (dict, "an object", ("features", "pipeline", "session")),
        (list, "a list", ("activeFeatures", "history")),
        (str, "a string", ("primaryFeature",)),
    ):
        for key in keys:
            if data.get(key) is not None and not isinstance(data[key], kind):
                return f"its {key} is not {wanted}"
    if not all(isinstance(each, dict) for each in (data.get("features") or {}).values()):
        return "one of its features is not an object"
    return None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _count(value: object) -> int:
    digits = str(value).removesuffix(".0")
    return int(digits) if digits.isdecimal() and len(digits) < 16 else 0
