import json
import threading

import pytest

from listings.demo.server import Reply


class Webhook:
    def __init__(self, serve):
        self.reply = lambda message: Reply()
        self.arrived = threading.Event()
        self._messages = []
        self.url = serve(self).origin.replace("http:", "json:") + "/hook"

    def __call__(self, call):
        message = json.loads(call.body)
        reply = self.reply(message)
        if reply.status == 200:
            self._messages.append(f"{message['title']}\n{message['message']}")
            self.arrived.set()
        return reply

    def take(self):
        """The messages that it accepted since this was last called."""
        messages, self._messages = self._messages, []
        return messages

    def headings(self):
        return [message.partition(":")[0] for message in self.take()]


@pytest.fixture
def new_hook(serve):
    return lambda: Webhook(serve)


@pytest.fixture
def hook(project, new_hook):
    """A webhook that is told everything that is told by default."""
    hook = new_hook()
    project.tell({"to": hook.url})
    return hook
