from engine.palette import *  # noqa: F403
