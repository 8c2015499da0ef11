"""A chat service on loopback."""

import json
import threading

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
