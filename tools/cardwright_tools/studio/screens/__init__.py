"""Each screen's routes."""

from . import balance, card_editor, effect, file_editor, gallery, jobs, play, prototype, shell

ROUTES = (
    shell.routes,
    gallery.routes,
    card_editor.routes,
    file_editor.routes,
    jobs.routes,
    effect.routes,
    balance.routes,
    play.routes,
    prototype.routes,
)
