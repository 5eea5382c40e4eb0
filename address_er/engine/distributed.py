"""Run one function in several torch processes: on this machine, or on a Spark cluster."""

import logging
import os
import re
from collections.abc import Callable
from multiprocessing.queues import SimpleQueue
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
import torch.distributed as dist

from address_er.errors import AddressErError

_GPUS_PER_TASK = "spark.task.resource.gpu.amount"
_LOG = logging.getLogger("address_er")


def launch(work: Callable[[], None], workers: int, engine: str) -> None:
    """Call `work` in each worker, inside a process group, and raise the error that they raise.

    `work` must pickle, and an `AddressErError` must be raised by all the workers or by none.
    """
    level = _LOG.getEffectiveLevel()
    if engine == "spark":
        from pyspark.ml.torch.distributor import TorchDistributor

        from address_er.engine.spark_session import find_session

        settings = find_session().conf
        if not re.fullmatch(r"local(\[.*\])?", settings.get("spark.master", "") or ""):
            gpu = bool(settings.get(_GPUS_PER_TASK, None))
            distributor = TorchDistributor(workers, local_mode=False, use_gpu=gpu)
            if error := distributor.run(_in_group, work, level, "env://"):
                raise error
            return

    errors: SimpleQueue[AddressErError] = torch.multiprocessing.get_context("spawn").SimpleQueue()
    with TemporaryDirectory() as folder:
        arguments = (workers, work, level, (Path(folder) / "group").as_uri(), errors)
        torch.multiprocessing.spawn(_on_this_machine, arguments, workers)  # type: ignore[attr-defined,no-untyped-call]
    if not errors.empty():
        raise errors.get()


def _on_this_machine(
    rank: int,
    workers: int,
    work: Callable[[], None],
    level: int,
    meeting: str,
    errors: "SimpleQueue[AddressErError]",
) -> None:
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(workers))
    if os.uname().sysname == "Linux":
        os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    torch.set_num_threads(max(torch.get_num_threads() // workers, 1))
    if error := _in_group(work, level, meeting):
        errors.put(error)


def _in_group(work: Callable[[], None], level: int, meeting: str) -> AddressErError | None:
    rank, workers = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
    if rank == 0:
        _LOG.addHandler(logging.StreamHandler())
        _LOG.setLevel(level)
    backend = "cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo"
    dist.init_process_group(backend, meeting, rank=rank, world_size=workers)
    try:
        work()
    except AddressErError as error:
        return error
    finally:
        dist.destroy_process_group()
    return None
