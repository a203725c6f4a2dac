"""Runs the command line as a process of its own, and writes cards for the `brawl` fixture."""

import os
import subprocess
import sys
import time

COMMAND = [sys.executable, "-m", "cardwright_tools"]


class _Process(subprocess.Popen):
    def __exit__(self, error, *rest):
        """A failed test does not wait for a command that may never end."""
        if error:
            self.kill()
        super().__exit__(error, *rest)


def start(*arguments, stdin=None, stderr=subprocess.PIPE, **environment):
    """In a process group of its own, as a terminal would."""
    return _Process(
        [*COMMAND, *map(str, arguments)],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        env={**os.environ, "CARDWRIGHT_DEBUG": "", **environment},
        process_group=0,
    )


def wait_until(is_ready, seconds=120):
    deadline = time.monotonic() + seconds
    while not is_ready():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def fighter(name, skill, health, *lines):
    bullets = "".join(f"  • {line}\n" for line in lines)
    return f"card {name}\n  Fighter\n  Skill {skill}, Health {health}\n{bullets}\n"


def write_cards(folder, *cards):
    (folder / "brawl.cards").write_text("game brawl\n\n" + "".join(cards), encoding="utf-8")


def duel_odds(skill, health, rival_skill, rival_health):
    """The chance that the first of two plain fighters wins, worked out without Cardwright."""
    if not rival_health or not health:
        return float(not rival_health)
    hit, miss, rival_hit = skill / 6, 1 - skill / 6, rival_skill / 6

    def after(own, rival):
        return duel_odds(skill, own, rival_skill, rival)

    answered = after(health - 1, rival_health - 1) if rival_health > 1 else 1
    landed = rival_hit * answered + (1 - rival_hit) * after(health, rival_health - 1)
    return (hit * landed + miss * rival_hit * after(health - 1, rival_health)) / (1 - miss * (1 - rival_hit))
