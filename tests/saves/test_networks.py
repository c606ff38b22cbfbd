"""Which of the computer's addresses the links name, with the adapters made up."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from companion.saves import Session, library, networks
from companion.saves.links import announce, seat_link
from companion.testing import Screen
from companion.widgets.screens.app import App
from companion.widgets.screens.seats import SeatsPanel
from companion.widgets.screens.table_code import qr_code

#: The last of each is the one that phones reach.
COMPUTERS = {
    "VirtualBox on Windows": {"Ethernet 2": "192.168.56.1", "Wi-Fi": "10.0.0.23"},
    "VirtualBox, by cable": {"Ethernet 2": "192.168.56.1", "Ethernet": "10.0.0.23"},
    "VirtualBox on Linux": {"vboxnet0": "192.168.56.1", "enp3s0": "172.20.10.2"},
    "VMware": {"VMware Network Adapter VMnet8": "192.168.40.1", "WLAN": "192.168.178.20"},
    "a Mac's bridge": {"lo0": "127.0.0.1", "bridge100": "192.168.64.1", "en0": "10.0.1.5"},
    "Parallels": {"vnic0": "10.211.55.2", "bridge101": "10.37.129.2", "en0": "172.16.0.9"},
    "a VPN": {"Ethernet 3": "192.168.200.14", "Tailscale": "100.70.1.2", "Wi-Fi 2": "10.0.0.23"},
    "Hyper-V": {"vEthernet (WSL)": "172.20.0.1", "vEthernet (External)": "10.0.0.23"},
    "Docker": {"docker0": "172.17.0.1", "eth0": "10.1.2.3", "eth1": "192.168.1.7"},
    "a campus": {"virbr0": "192.168.122.1", "utun3": "10.8.0.6", "en0": "131.1.2.3"},
    "its own hotspot": {"docker0": "172.17.0.1", "eth0": "169.254.3.4", "wlan0": "10.42.0.1"},
}


@pytest.fixture
def plug_in(monkeypatch):
    def plug_in(adapters, down=()):
        states = {name: SimpleNamespace(isup=name not in down) for name in adapters}
        found = {name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in adapters.items()}
        monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
        networks._likeliest_first.cache_clear()

    yield plug_in
    networks._likeliest_first.cache_clear()


@pytest.fixture
def game():
    announce(8866, "http://0.0.0.0:8867", None)
    with Session.create(library.new_path("Friday"), "freeplay") as session:
        yield session


@pytest.mark.parametrize("computer", COMPUTERS)
def test_links_name_the_network_of_the_phones(plug_in, game, computer):
    adapters = COMPUTERS[computer]
    for order in (list(adapters), list(adapters)[::-1]):
        plug_in({name: adapters[name] for name in order})
        assert seat_link("t") == f"http://{list(adapters.values())[-1]}:8867/?seat=t"


def test_the_gm_chooses_another_address_and_the_choice_follows_its_adapter(plug_in, game):
    plug_in({"Wi-Fi": "10.0.0.23", "Ethernet": "192.168.1.7"})
    screen = Screen(lambda: SeatsPanel(game)).press("Show the table’s code").change("network", "192.168.1.7")
    link = screen.soup.select_one("code.link").text
    assert link.startswith("http://192.168.1.7:8867/join?")
    assert screen.soup.select_one("img.qr")["src"] == qr_code(link)
    assert "http://192.168.1.7:8867/?seat=" in screen.press("Show code").text

    plug_in({"Wi-Fi": "10.0.0.23", "Ethernet": "192.168.1.8"})
    assert "http://192.168.1.8:8867/?seat=" in screen.text
    plug_in({"Wi-Fi": "10.0.0.23", "Ethernet": "192.168.1.8"}, down=["Ethernet"])
    assert "http://10.0.0.23:8867/?seat=" in screen.text
    assert not screen.soup.select("select")
    assert "no Wi-Fi" not in screen.text
    plug_in({"docker0": "172.17.0.1"})
    assert "172.17.0.1 (docker0), which is no Wi-Fi" in screen.text
    plug_in({})
    assert "lost its network" in screen.press("All seats").text


def test_seats_opened_from_the_home_screen_follow_another_tabs_choice(plug_in, game):
    plug_in({"Wi-Fi": "10.0.0.23", "Ethernet": "192.168.1.7"})
    page = Screen(App).press("Seats of Friday").page
    page.tick()
    before = page.draws
    networks.choose("192.168.1.7")
    page.tick()
    assert page.draws == before + 1


@pytest.mark.parametrize("address", ["http://127.0.0.1:8867", "https://games.example.org"])
def test_there_is_nothing_to_choose_without_lan(plug_in, game, address, monkeypatch):
    plug_in({"Wi-Fi": "10.0.0.23", "Ethernet": "192.168.1.7"})
    monkeypatch.setenv("COMPANION_PLAYERS", address)
    assert seat_link("t") == f"{address}/?seat=t"
    assert not Screen(lambda: SeatsPanel(game)).soup.select("select")
