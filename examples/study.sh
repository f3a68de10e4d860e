#!/bin/sh
# Prints the rules and tables of docs/study.md, and leaves the models and reports in out/study.
# Run it from the repository's root. The pairwise models are also tried on any scenarios given.
set -eu
if [ -z "${EVAC:-}" ]; then
    cargo build --release -p evac-cli
    EVAC=target/release/evac
fi
out=out/study
room=crates/evac-cli/src/commands/demo.toml
corridor=examples/scenarios/merging-corridor.toml
mkdir -p $out

train() { name=$1; shift; "$EVAC" train -o "$out/$name.json" "$@" >/dev/null; }
heading() { printf '\n== %s\n' "$*"; }

train rules $room
train mlp $room --learner mlp
train rbf $room --learner rbf
pairwise="$out/rules.json $out/mlp.json $out/rbf.json"
heading the rules
"$EVAC" rules $out/rules.json
for speed in 1 1.5 3 5; do
    heading "room at $speed m/s"
    "$EVAC" compare $room $pairwise --runs 40 --set groups.0.desired_speed=$speed --report $out/room-$speed.html
done
for scenario in $corridor "$@"; do
    heading "$scenario, without retraining"
    "$EVAC" compare "$scenario" $pairwise --runs 20
done

heading "size, tuning and editing, in the room at 1.5 m/s"
train rules-8 $room --max-rules 8
train rules-24 $room --max-rules 24
train one-pass $room --max-rules 40 --one-pass
"$EVAC" rules $out/rules.json -o $out/rules.fll
awk '/^[^ ]/ { drive = /^OutputVariable: drive/ } drive && $1 == "term:" { $4 /= 2 } 1' $out/rules.fll >$out/half-drive.fll
"$EVAC" compare $room $out/rules-8.json $out/rules-24.json $out/one-pass.json $out/rules.fll $out/half-drive.fll --runs 20
heading "the equations with twice the relaxation time"
"$EVAC" compare $room $out/half-drive.fll --runs 20 --set model.relaxation_time=1.0

for scenario in $room $corridor; do
    heading "$scenario, per axis, without contact"
    soft="$scenario --set model.contact=false"
    for learner in infgmn mlp rbf; do
        train axis-$learner $soft --layout per-axis --learner $learner
    done
    train axis-one-pass $soft --layout per-axis --one-pass --max-rules 80
    "$EVAC" compare $soft $out/axis-infgmn.json $out/axis-mlp.json $out/axis-rbf.json --runs 10 --report $out/axis.html
    "$EVAC" compare $soft $out/axis-one-pass.json --runs 2 --set run.max_time=300
done

for preset in measured design; do
    heading "$corridor under the preset $preset"
    ahead="$corridor --set model.preset=\"$preset\""
    train $preset $ahead
    "$EVAC" compare $ahead $out/$preset.json --runs 20
done
