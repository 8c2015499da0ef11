"""Logs quote sites, ours and the libraries' alike, and are read on terminals."""

import logging

from listings.phrases import printable


class _PrintableRecord(logging.LogRecord):
    def getMessage(self) -> str:
        if self.exc_info and not self.exc_text:
            self.exc_text = printable(logging.Formatter().formatException(self.exc_info))
        return printable(super().getMessage())


def keep_logs_printable() -> None:
    """For every handler, since Scrapy replaces its own at each crawl."""
    logging.setLogRecordFactory(_PrintableRecord)
