from engine.jobs.worker import main
from engine.numerics.memory import allow_tuning

allow_tuning()
main()
