"""EasyBuild hooks that run cuda-probe predict between the configure step and the build step.

usage: eb --hooks=cuda_probe_hooks.py EASYCONFIG
"""

import os
from typing import Any

from easybuild.framework.easyblock import EasyBlock
from easybuild.tools.build_log import EasyBuildError, print_warning
from easybuild.tools.run import run_shell_cmd

BUILD_FILES = ("Makefile", "GNUmakefile", "build.ninja")
FOUND_ERRORS = 1


def pre_build_hook(self: EasyBlock, *_args: Any, **_kwargs: Any) -> None:
    """Stops the installation if its build would fail, or would lack a feature that was asked for."""
    if self.dry_run or not any(os.path.isfile(name) for name in BUILD_FILES):
        return
    # EasyBuild gives the same two options to make, in the same places.
    command = f"{self.cfg['prebuildopts']} cuda-probe predict --color=never . -- {self.cfg['buildopts']}"
    result = run_shell_cmd(command, fail_on_error=False)
    if result.exit_code == FOUND_ERRORS:
        raise EasyBuildError("cuda-probe predicts that this build will fail:\n%s", result.output)
    if result.exit_code != 0:
        print_warning("cuda-probe could not check this build:\n%s", result.output)
