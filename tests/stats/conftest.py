import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_blas_thread():
    """As in the product. Threads also slow down the many small products here."""
    with threadpool_limits(1):
        yield
