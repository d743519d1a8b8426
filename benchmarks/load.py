"""Twenty users move sliders for a minute, alone and beside another's long work: ``python -m benchmarks.load``.

Afterwards each answer is worked out again here, from the settings of the user who got it.
"""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import requests

from otc_dashboard.planning.plan import make_plan
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.planning.study import Study
from otc_dashboard.web.plan.view import plan_view


def plan_request(scenario: Any, serial: int = 1) -> dict[str, Any]:
    """What the page sends when a control moves."""
    value = {"study": "", "scenario": scenario, "mapped": "amount", "serial": serial}
    return {
        "output": "view.data",
        "outputs": {"id": "view", "property": "data"},
        "inputs": [{"id": "request", "property": "data", "value": value}],
        "changedPropIds": ["request.data"],
    }


def signed_in(token: str) -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.headers["Authorization"] = f"Bearer {token}"
    return session


@dataclass
class Outcome:
    latencies: list[float] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _settings_of(user: int, study: Study) -> dict[str, Any]:
    settings: dict[str, Any] = {"budget": 1e6 * (10 + user), "risk_measure": ("mean-variance", "cvar")[user % 2]}
    if sets := list(study.zone_sets):
        settings |= {"zone_set": sets[user % len(sets)], "index": ("utci", "heat-index", "wbgt")[user % 3]}
    return settings


def _is_own(view: dict[str, Any], study: Study, settings: dict[str, Any]) -> bool:
    own = json.loads(json.dumps(plan_view(make_plan(study, Scenario.checked(settings)), "amount")["table"]["rows"]))
    return view["table"]["rows"] == own


def simulate(address: str, token: str, study: Study, users: int, seconds: float, pause: float) -> Outcome:
    """Each user waits for an answer, and then for about ``pause`` seconds before the next move."""
    outcome, answers, end = Outcome(), [], time.monotonic() + seconds

    def use(user: int) -> None:
        session, rng, serial = signed_in(token), random.Random(user), user * 10**6
        while True:
            time.sleep(rng.uniform(0, 2 * pause))
            sliders = {"risk_aversion": round(rng.uniform(0, 2), 2), "gamma": round(rng.uniform(0, 0.4), 2)}
            settings, serial, began = _settings_of(user, study) | sliders, serial + 1, time.perf_counter()
            answer = session.post(f"{address}_dash-update-component", json=plan_request(settings, serial), timeout=120)
            outcome.latencies.append(time.perf_counter() - began)
            answers.append((settings, serial, answer))
            if time.monotonic() > end:
                return

    with ThreadPoolExecutor(users) as pool:
        list(pool.map(use, range(users)))
    for settings, serial, answer in answers:
        view = answer.json()["response"]["view"]["data"] if answer.ok else {"problem": answer.text}
        if "problem" in view or view["serial"] != serial or not _is_own(view, study, settings):
            outcome.problems.append(f"{settings}: {view.get('problem', 'not the answer to this request')}")
    return outcome
