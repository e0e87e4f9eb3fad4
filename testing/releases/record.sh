#!/usr/bin/env bash
# Stores one of each thing that this release writes, and what it answers about them.
# Run it once for a release. cli/releases.test.ts asks every later one the same.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
version=$(node -p "require('$here/../../package.json').version")
main=$here/../../dist/cli/main.js
greenfork() { node "$main" "$@" --json; }
mkdir "$here/$version"
cd "$here/$version"

short=(--warmup 60 --duration 40 --horizons 15 --seed 1)
greenfork generate junction --dataset signals --episodes 1 "${short[@]}"
greenfork dataset tag signals@0 first
greenfork generate junction --dataset signals --episodes 2 "${short[@]}"
greenfork train signals --out tiny --sft-steps 60 --steps 2 --batch-size 8
greenfork train signals --out mlp --model mlp --steps 20
greenfork dataset copy signals@first --to copy
greenfork workflow search signals --out search --writer random --epochs 1 --episodes 1 --leaders 0

# A following run goes on until it is stopped.
node "$main" train signals --follow --out live --model mlp --steps 20 &
until [ -e live/accepted ]; do sleep 1 && kill -0 $!; done
kill -INT $!
wait $! || true

cp "$here/../../examples/policies/max-pressure.js" own.js
greenfork generate junction --dataset own --episodes 1 --policy own.js --sample 0.5 --keep-unlabelled "${short[@]}"
greenfork grow junction --dataset grown --out grown --rounds 1 --rows 20 --horizons 10 --steps 5 --validation-seeds 1000
greenfork retime junction --out plan.add.xml --end 300 --runs 16
greenfork study junction --out study.html --end 120 --policy fixed plan.add.xml --seeds 101

greenfork generate junction --dataset phases --episodes 1 --rules free --interval 5 --yellow 2 "${short[@]}"
greenfork marl train junction --out team --algorithm ic3net --from phases --steps 6 --parallel-episodes 1 \
  --validation-seeds 1000 --record moves --no-evaluation
rm -r team/{untrained,imitation,teacher} tiny/{sft,teacher} study.html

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
ask sql 'FROM decisions ORDER BY id' --dataset signals --store copy
ask sql 'FROM decisions ORDER BY id' --dataset own
ask sql 'FROM runs ORDER BY ALL' --dataset _retimings
ask sql 'FROM studies' --dataset _studies
ask verify own --sample 1 --trust all
ask evaluate --offline signals --policy ./tiny ./mlp ./grown ./live accepted:live search/best.workflow
ask edge evaluate --policy ./offloader --seeds 101 "${site[@]}"
