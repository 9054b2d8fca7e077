from contextlib import ExitStack

import pytest
from django.conf import settings
from django.db import connection

from campaigns import throttle
from chillsite import database
from chillsite.folders import temporary_folder
from chillsite.postgres.cluster import Cluster
from tests.table import Table


def pytest_configure():
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "whitenoise" not in name]


@pytest.fixture(scope="session")
def cluster():
    """A Postgres of the tests' own, whatever DATABASE_URL says."""
    with temporary_folder() as folder, Cluster(folder).running() as running:
        yield running


@pytest.fixture(scope="session")
def django_db_setup(cluster, django_test_environment, django_db_blocker):
    database.point_at(cluster.url)
    with django_db_blocker.unblock():
        database.prepare()
    yield
    connection.close()


@pytest.fixture(autouse=True)
def _no_rate_carries_over():
    throttle.COUNTS.reset()


@pytest.fixture
def table(db):
    return Table()


@pytest.fixture
def stack(folder):
    with ExitStack() as things:
        yield things


@pytest.fixture
def folder():
    """For CHILL_DATA. Under root, Postgres cannot reach pytest's own tmp_path."""
    with temporary_folder() as path:
        yield path / "with a space"
