"""The check alone, on literal addresses. Nothing here connects to anything."""

import pytest

from learners.errors import InputError
from learners.web.addresses import networks, permitted

PRIVATE = """127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 192.0.0.100 224.0.0.1
255.255.255.255 ::1 :: fe80::1 fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_private_addresses_are_refused_unless_all_are_allowed(address):
    assert not permitted(address)
    assert permitted(address, networks(["ALL"]))


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses_are_permitted(address):
    assert permitted(address)


def test_the_setting_opens_only_the_networks_that_it_lists():
    allowed = networks(["10.1.0.0/16", " ::1"])
    assert [permitted(each, allowed) for each in ("10.1.2.3", "::1", "10.2.0.1")] == [True, True, False]
    assert networks(["false"]) == []
    with pytest.raises(InputError, match="NELL_ALLOW_PRIVATE"):
        networks(["intranet"])
