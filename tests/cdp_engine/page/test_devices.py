from playwright.async_api import async_playwright

from cdp_engine.page.devices import DEVICES


async def test_device_metrics_match_playwright():
    async with async_playwright() as playwright:
        shared = DEVICES.keys() & playwright.devices.keys()
        assert len(shared) > 60
        for name in shared:
            device, playwright_device = DEVICES[name], playwright.devices[name]
            screen = (
                tuple(playwright_device["viewport"].values()),
                playwright_device["device_scale_factor"],
                playwright_device["is_mobile"],
            )
            assert (name, device.viewport, device.device_scale_factor, device.is_mobile) == (name, *screen)
