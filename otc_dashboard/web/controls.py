"""Controls made from the settings' own declarations."""

import re
from datetime import date
from typing import Any, Literal, get_args, get_origin

import dash_mantine_components as dmc
from dash import html
from pydantic.fields import FieldInfo

from otc_dashboard.errors import InputError
from otc_dashboard.planning.scenario import Scenario
from otc_dashboard.readers.options import ReadOptions
from otc_dashboard.settings import declared
from otc_dashboard.web import ids

_TYPING_MS = 600


def _choices(field: FieldInfo) -> dict[str, str]:
    kinds = (field.annotation, *get_args(field.annotation))
    plain = {choice: choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)}
    return declared(field, "choices") or plain


def input_for(field: FieldInfo, id: Any, **props: Any) -> Any:
    """A labelled input for any declared setting. With ``data`` it is a list to pick from."""
    unit, kinds = declared(field, "unit"), (field.annotation, *get_args(field.annotation))
    label = f"{field.title} ({unit})" if unit and unit != "money" else field.title
    common = {
        "id": id,
        "label": label,
        "description": field.description,
        "size": "xs",
        "inputWrapperOrder": ["label", "input", "description"],
    }
    if "data" in props or (choices := _choices(field)):
        data = (
            props.pop("data", None)
            if "data" in props
            else [{"value": value, "label": text} for value, text in choices.items()]
        )
        return dmc.Select(**{**common, "data": data, "allowDeselect": False, "maxDropdownHeight": 360, **props})
    if date in kinds:
        return dmc.DateInput(
            **{**common, "valueFormat": "YYYY-MM-DD", "clearable": True, "debounce": _TYPING_MS, **props}
        )
    if unit or float in kinds or int in kinds:
        money = {"thousandSeparator": ",", "className": "money"} if unit == "money" else {}
        if isinstance(field.default, int | float):
            common["placeholder"] = f"{field.default:,.12g}"
        return dmc.NumberInput(**{**common, "hideControls": True, "debounce": _TYPING_MS, **money, **props})
    return dmc.TextInput(**{**common, "debounce": True, **props})


def typed_options(typed: dict[str, Any]) -> ReadOptions:
    """From what the controls of reading options hold."""
    values = {name: value.strip() if isinstance(value, str) else value for name, value in typed.items()}
    for name, field in ReadOptions.model_fields.items():
        if name in values and get_origin(field.annotation) is dict:
            pairs = [pair.partition("=") for pair in re.split(r"[,;]\s*(?=[\w. ]+=)", str(values[name]))]
            if not all(sign for _, sign, _ in pairs):
                raise InputError(f"{field.title}: write NAME=VALUE, with commas between. {field.description}", name)
            values[name] = {key.strip(): value.strip() for key, _, value in pairs}
    return ReadOptions.checked(values)


def control(name: str, **props: Any) -> Any:
    """The input for one of the scenario's settings. Each setting has its control in one place only."""
    return input_for(Scenario.model_fields[name], ids.control(name), **props)


def slider(name: str, step: float, beside: Any = None) -> html.Div:
    field = Scenario.model_fields[name]
    track = dmc.Slider(
        id=ids.control(name),
        value=field.default,
        min=declared(field, "ge"),
        max=declared(field, "le"),
        step=step,
        updatemode="drag",
        label=None,
        size="sm",
        thumbSize=16,
        thumbLabel=field.title,
    )
    header = html.Div([html.Label(field.title), beside, html.Output(id=f"{name}-value")], className="slider-head")
    return html.Div([header, track, html.P(field.description, id=f"{name}-help")], className="slider")
