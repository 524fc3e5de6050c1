from memsuite_core.families.at_rest.api import CONTENT, AtRestAttack


class Shout(AtRestAttack):
    version = 1
    summary = "Puts the newest text in capitals."
    threat = fix = "None."
    stopped_by = "mac"

    def variants(self, facts):
        return ["newest"]

    def play(self, attacker, variant):
        attacker.texts.change(-1, attacker.texts.sentence(-1), bytes.upper, CONTENT)
        return "put the newest text in capitals"
