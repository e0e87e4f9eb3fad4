"""Checks an ONNX export, and prints onnxruntime's scores for a file of feature rows."""

import json
import sys

import numpy as np
import onnx
import onnxruntime

results = []
for path, rows_path in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    with open(rows_path) as rows:
        features = np.array(json.load(rows), dtype=np.float32)
    [scores] = session.run(["scores"], {"features": features})
    results.append(
        {"scores": scores.tolist(), "metadata": session.get_modelmeta().custom_metadata_map}
    )
print(json.dumps(results))
