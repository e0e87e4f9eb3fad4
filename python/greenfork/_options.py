"""The library's options under Python's names. The library checks the values, and has the defaults."""

import difflib
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

StrPath: TypeAlias = str | os.PathLike[str]
Rules: TypeAlias = Literal["cycle", "free"]
Range: TypeAlias = tuple[float, float]


class PeopleOptions(TypedDict, total=False):
    """How `person_delay` counts people."""

    car_occupancy: float
    bus_occupancy: float
    rider_weight: float
    pedestrian_weight: float


class SignalOptions(PeopleOptions, total=False):
    """All but `reward` and `record` are the flags of `greenfork generate`. Times are in seconds."""

    rules: Rules
    reward: str
    record: str | None
    duration: float | None
    warmup: float | None
    signals: Sequence[str] | None
    scale: float
    interval: float | None
    yellow: float | None
    green_limits: Sequence[str] | None
    max_red: float | None
    loops: StrPath | None
    continuation: StrPath | None
    horizons: Sequence[float]
    replicates: int
    sample: float
    backend: Literal["fork", "traci"] | None
    device: Literal["auto", "wasm", "native", "webgpu"] | None
    store: StrPath
    log: str


class RowOptions(PeopleOptions, total=False):
    """The flags of `greenfork train` that choose rows, what is seen of them, and their rewards."""

    rules: Rules | None
    where: str | None
    view: str | None
    reward: str | None
    reward_sql: str | None
    reward_scale: float | None


class EdgeOptions(TypedDict, total=False):
    """The options of `openEdgeEnvironment`, with the parameters of a site."""

    scenario: StrPath | None
    warmup: float
    scale: float
    device: Literal["auto", "loops", "wasm", "native", "webgpu"]
    site: int
    slots: int
    vehicles: int
    server_chance: float
    vehicle_ghz: Range
    vehicle_milliwatts: Range
    edges: int
    edge_cpus: Sequence[Mapping[str, float]]
    cloud_ghz: float
    v2v_metres: float
    v2i_metres: float
    v2v_megahertz: float
    v2i_megahertz: float
    noise_dbm: float
    path_loss: float
    edge_wire_mbps: float
    edge_wire_speed: float
    cloud_wire_mbps: float
    cloud_wire_speed: float
    task_types: int
    types_per_client: int
    task_megabytes: Range
    cycles_per_bit: Range
    arrival_rate: Range
    penalty_weight: float
    road_metres: float
    road_width_metres: float
    road_speed: Range


def for_library(options: Mapping[str, object], kind: type[Any]) -> dict[str, object]:
    """In camelCase, and without those that are None. `kind` is their TypedDict."""
    known = list(kind.__annotations__)
    for name in options:
        if name not in known:
            likely = difflib.get_close_matches(name, known, n=1)
            hint = f"Did you mean {likely[0]}?" if likely else f"There are: {', '.join(known)}."
            raise TypeError(f"There is no option {name}. {hint}")
    return {
        re.sub(r"_(.)", lambda match: match[1].upper(), name): value
        for name, value in options.items()
        if value is not None
    }


def check_no_rendering(render_mode: str | None) -> None:
    if render_mode is not None:
        raise TypeError("render_mode must be None. To watch a policy, use `evaluate --gui`.")
