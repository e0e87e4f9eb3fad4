"""Prints the scalars in a folder of event files, by run and tag, as TensorBoard reads them."""

import json
import sys

from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer

runs = EventMultiplexer().AddRunsFromDirectory(sys.argv[1]).Reload()
scalars = {
    run: {
        tag: [[event.step, event.value] for event in runs.Scalars(run, tag)]
        for tag in tags["scalars"]
    }
    for run, tags in runs.Runs().items()
}
print(json.dumps(scalars))
