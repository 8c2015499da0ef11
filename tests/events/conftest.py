import pytest

from tests.support.band import Band


@pytest.fixture
def band(project, serve):
    band = Band()
    band.server = serve(band)
    project.watch(band.source(artist="MyBand"))
    return band
