"""Makes the policy `trained` by self-play, and keeps it. `cardwright.contract.terms` says how it plays."""

from .keeping import DEFAULT_SECONDS, kept, kept_or_trained, train

__all__ = ["DEFAULT_SECONDS", "kept", "kept_or_trained", "train"]
