#!/usr/bin/env bash
# Stores one of each thing that this release writes, and what it answers about them.
# Run it once for a release. cli/releases.test.ts asks every later one the same.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
version=$(node -p "require('$here/../../package.json').version")
greenfork() { node "$here/../../dist/cli/main.js" "$@" --json; }
mkdir "$here/$version"
cd "$here/$version"

short=(--warmup 60 --duration 40 --horizons 15 --seed 1)
greenfork generate junction --dataset signals --episodes 1 "${short[@]}"
greenfork dataset tag signals@0 first
greenfork generate junction --dataset signals --episodes 2 "${short[@]}"
greenfork train signals --out tiny --sft-steps 60 --steps 2 --batch-size 8
greenfork train signals --out mlp --model mlp --steps 20
greenfork workflow search signals --out search --writer random --epochs 1 --episodes 1 --leaders 0
greenfork marl train junction --out team --algorithm ic3net --steps 3 --parallel-episodes 1 --record moves --no-evaluation
rm -r team/untrained tiny/sft
site=(--vehicles 3 --edges 1 --slots 4)
greenfork edge generate --dataset offloads --episodes 2 --rows-per-slot 1 "${site[@]}"
greenfork edge train offloads --out offloader --steps 5

# Each line of answers.jsonl is a command's arguments and its output.
ask() {
  node -e 'console.log(JSON.stringify([process.argv.slice(2), JSON.parse(process.argv[1])]))' \
    -- "$(greenfork "$@")" "$@" >>answers.jsonl
}
ask dataset list
ask sql 'FROM decisions ORDER BY id' --dataset signals@first
ask sql 'FROM rewards ORDER BY ALL' --dataset signals
ask sql 'FROM transitions ORDER BY id' --dataset moves
ask sql 'FROM pool ORDER BY position' --dataset _workflows
ask evaluate --offline signals --policy ./tiny ./mlp search/best.workflow
ask edge evaluate --policy ./offloader --seeds 101 "${site[@]}"
