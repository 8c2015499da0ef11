"""Finding and starting Chromium, when the first page needs it."""

import shutil
from pathlib import Path

from playwright.async_api import Browser, Error
from scrapy_playwright.provider import PlaywrightBrowserProvider

from listings.browser import BrowserUnavailable

_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")


class ChromiumOnDemand(PlaywrightBrowserProvider):  # type: ignore[misc]
    async def start(self) -> None:
        """Playwright's driver costs a second and 125 MB, so it waits for `launch_browser`."""

    async def launch_browser(self) -> Browser:
        if self.playwright is None:
            await super().start()
        self.config.launch_options["executable_path"] = self._executable()
        try:
            browser: Browser = await super().launch_browser()
        except Error as error:
            cause = error.message.splitlines()[0]
            raise BrowserUnavailable(f"Chromium could not be started: {cause}") from None
        return browser

    def _executable(self) -> str:
        if chosen := self.config.launch_options.get("executable_path"):
            if found := shutil.which(Path(chosen).expanduser()):
                return found
            raise BrowserUnavailable(f"LISTINGS_CHROMIUM is {chosen}, which is not a program")
        for candidate in (*_COMMANDS, self.browser_type.executable_path):
            if found := shutil.which(candidate):
                return found
        raise BrowserUnavailable(
            "`render: true` needs Chromium, and none was found. Install it (`apt install chromium` "
            "or `playwright install chromium`), or set LISTINGS_CHROMIUM to its path"
        )
