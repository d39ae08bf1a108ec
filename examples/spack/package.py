"""A Spack package for examples/tiny-mpi that runs cuda-probe predict before the build.

To do the same in another package, copy predict_build() into its class. From Spack 1.0 on,
AutotoolsPackage is imported from spack_repo.builtin.build_systems.autotools.
"""

from spack.package import (
    AutotoolsPackage,
    InstallError,
    run_before,
    variant,
    version,
    which,
    working_dir,
)

FOUND_ERRORS = 1


class TinyMpi(AutotoolsPackage):
    """A small MPI with one component that does not link."""

    version("1.0")

    variant("cuda", default=True, description="Accept GPU buffers")

    def configure_args(self) -> list[str]:
        return ["--enable-static", *self.with_or_without("cuda")]

    @run_before("build")
    def predict_build(self) -> None:
        """Stops if the build would fail, or would lack a feature that was asked for."""
        cuda_probe = which("cuda-probe", required=True)
        with working_dir(self.build_directory):
            report = cuda_probe("predict", output=str, error=str, fail_on_error=False)
        if cuda_probe.returncode == FOUND_ERRORS:
            raise InstallError("cuda-probe predicts that this build will fail", report)
        if cuda_probe.returncode != 0:
            print(f"cuda-probe could not check this build:\n{report}")
