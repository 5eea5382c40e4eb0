#!/usr/bin/env bash
# Run the table tests on the oldest versions that docs/spark.md names. It needs `make install`.
set -euo pipefail
cd "$(dirname "$0")/.."
old=${1:-.venv/oldest}

[ -d "$old" ] || .venv/bin/uv venv --quiet --python .venv/bin/python "$old"
.venv/bin/uv pip install --quiet --python "$old" -e . pytest hypothesis \
    pyspark==3.5.3 delta-spark==3.3.2 pandas==1.5.3 pyarrow==19.0.1 numpy==1.24.4
"$old/bin/python" -m address_er.engine.jars
"$old/bin/python" -m pytest tests/linkage/test_{link,dedupe,score}.py tests/spark/test_{functions,catalog}.py
