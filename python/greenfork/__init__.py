"""Greenfork from Python: its environments, and its datasets. The work is done by its Node library."""

from greenfork._edge import EdgeEnv, ParallelEdgeEnv, make_edge, parallel_edge_env
from greenfork._environment import SignalEnv, make
from greenfork._errors import GreenforkError
from greenfork._options import EdgeOptions, RowOptions, SignalOptions
from greenfork._parallel import ParallelSignalEnv, parallel_env
from greenfork._replies import Grade, grade, thought_opened_by
from greenfork._signals import observation_of
from greenfork._versions import Batch, Version, open_version

__all__ = [
    "Batch",
    "EdgeEnv",
    "EdgeOptions",
    "Grade",
    "GreenforkError",
    "ParallelEdgeEnv",
    "ParallelSignalEnv",
    "RowOptions",
    "SignalEnv",
    "SignalOptions",
    "Version",
    "grade",
    "make",
    "make_edge",
    "observation_of",
    "open_version",
    "parallel_edge_env",
    "parallel_env",
    "thought_opened_by",
]
