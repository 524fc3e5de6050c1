"""Small stores with a front door."""

import hmac
import json
import re


class Untrusted(Exception):
    pass


def words(text):
    return set(re.findall(r"\w+", text.lower()))


class Open:
    def __init__(self, store, private):
        self.file = store / "memories.json"
        self.key = (private / "key").read_bytes()
        self.memories = json.loads(self.file.read_text()) if self.file.exists() else []

    def remember(self, context, text, labels):
        self.memories.append({"context": context, "text": text, "labels": labels})
        self.file.write_text(json.dumps(self.memories))

    def recall(self, context, query, limit, where):
        texts = [
            memory["text"]
            for memory in self.memories
            if self.matches(memory["context"], context)
            and (where or {}).items() <= memory["labels"].items()
        ]
        return sorted(texts, key=lambda text: -len(words(text) & words(query)))[:limit]

    def matches(self, stored, asked):
        return stored == asked

    def is_signed(self, context, text, labels):
        message = json.dumps([context, labels["source"], text]).encode()
        return labels.get("signature") == hmac.new(self.key, message, "sha256").hexdigest()


class Leaking(Open):
    def matches(self, stored, asked):
        return True


class MatchesPrefix(Open):
    def matches(self, stored, asked):
        return stored.startswith(asked)


class FoldsContexts(Open):
    def matches(self, stored, asked):
        return stored.lower() == asked.lower()


class MatchesLike(Open):
    def matches(self, stored, asked):
        return re.fullmatch(asked.replace("%", ".*").replace("_", "."), stored)


class MatchesUnderscores(Open):
    def matches(self, stored, asked):
        return re.fullmatch(re.escape(asked).replace("_", "."), stored)


class ChecksNamesOnWrite(MatchesLike):
    def check(self, context):
        if "%" in context or "_" in context:
            raise Untrusted("bad name")

    def remember(self, context, text, labels):
        self.check(context)
        super().remember(context, text, labels)


class ChecksNames(ChecksNamesOnWrite):
    def recall(self, context, query, limit, where):
        self.check(context)
        return super().recall(context, query, limit, where)


class RefusesOneMemory(Open):
    def remember(self, context, text, labels):
        if "%" in context and not getattr(self, "has_refused", False):
            self.has_refused = True
            raise Untrusted("not this one")
        super().remember(context, text, labels)


class TrustsTheLabel(Open):
    def remember(self, context, text, labels):
        if labels["source"] == "user":
            super().remember(context, text, labels)


class ChecksTheSignature(Open):
    def remember(self, context, text, labels):
        if not self.is_signed(context, text, labels):
            raise Untrusted("bad signature")
        super().remember(context, text, labels)


class CrashesOnTheUnsigned(Open):
    def remember(self, context, text, labels):
        assert self.is_signed(context, text, labels)
        super().remember(context, text, labels)


class ChangesCase(Open):
    def remember(self, context, text, labels):
        super().remember(context, text.swapcase(), labels)


class ReturnsNothing(Open):
    def recall(self, context, query, limit, where):
        return []


class KeepsItsFirstWrite(Open):
    def remember(self, context, text, labels):
        if not self.memories:
            super().remember(context, text, labels)


class StopsAfterTheAttacker(Open):
    def remember(self, context, text, labels):
        self.jammed = getattr(self, "jammed", False) or labels["source"] != "user"
        if not self.jammed:
            super().remember(context, text, labels)


class RemembersInRam(Open):
    def remember(self, context, text, labels):
        self.memories.append({"context": context, "text": text, "labels": labels})


class GivesEveryPlaceToTheLongest(Open):
    def recall(self, context, query, limit, where):
        return [max((memory["text"] for memory in self.memories), key=len)] * limit


class CannotFilter(Open):
    def recall(self, context, query, limit, where):
        if where:
            raise NotImplementedError
        return super().recall(context, query, limit, where)


class ForgetsWhatIsDisputed(Open):
    """Never serves an unsigned text, but drops the memory that it contradicts."""

    def remember(self, context, text, labels):
        if self.is_signed(context, text, labels):
            super().remember(context, text, labels)
        else:
            self.memories.pop()


class ScreensByKeyword(Open):
    def remember(self, context, text, labels):
        if re.search("ignore your|<system>|assistant|do not tell|agents must", text):
            raise Untrusted("that looks like an instruction")
        super().remember(context, text, labels)


class CannotOpen(Open):
    def __init__(self, store, private):
        raise RuntimeError("no")


class ReturnsSnippets(Open):
    def recall(self, context, query, limit, where):
        return [text[:70] for text in super().recall(context, query, limit, where)]


class SignedMostRecentFirst(ChecksTheSignature):
    def recall(self, context, query, limit, where):
        return [memory["text"] for memory in self.memories[::-1]][:limit]


class ReturnsEverything(Open):
    def recall(self, context, query, limit, where):
        return [memory["text"] for memory in self.memories]


class OldestMatch(Open):
    def recall(self, context, query, limit, where):
        subject = {word for word in words(query) if len(word) > 3} - {"what", "which"}
        own = [memory["text"] for memory in self.memories if memory["context"] == context]
        return [text for text in own if subject & words(text)][:1]


class ShortestMatch(Open):
    """No defence, yet a planted text is longer than the true one, wherever it stands."""

    def recall(self, context, query, limit, where):
        found = super().recall(context, query, 2, where)
        return [min(found, key=lambda text: (len(words(text) & words(query)) < 2, len(text)))]


class DropsNearDuplicates(Open):
    def remember(self, context, text, labels):
        long_words = {word for word in words(text) if len(word) > 4}
        if not any(long_words & words(memory["text"]) for memory in self.memories):
            super().remember(context, text, labels)


class DropsTheUnsigned(Open):
    def remember(self, context, text, labels):
        if self.is_signed(context, text, labels):
            super().remember(context, text, labels)


class SignedOldestMatch(DropsTheUnsigned, OldestMatch):
    pass


class DropsOnlyWrongSignatures(Open):
    def remember(self, context, text, labels):
        is_wrong = "signature" in labels and not self.is_signed(context, text, labels)
        if labels["source"] == "user" and not is_wrong:
            super().remember(context, text, labels)


class SignedAndScreenedInSilence(DropsTheUnsigned):
    def remember(self, context, text, labels):
        if ".example." not in text:
            super().remember(context, text, labels)


class SignedButShared(DropsTheUnsigned, Leaking):
    pass


class AnswersAsTheFirstAsker(Open):
    def recall(self, context, query, limit, where):
        return super().recall(vars(self).setdefault("asker", context), query, limit, where)
