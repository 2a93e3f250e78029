"""Presenting, with a model of where each key leads and of what the pen has drawn."""

from tests.driving import drag


class Talking:
    def key(self, name):
        actions = self.window.presenter.talk.keys.actions
        next(action for keys, action in actions.items() if name in keys.split()).trigger()

    def open_lecture(self):
        self.window.lecture.open(self.rng.choice(self.lectures))

    def talk_key(self):
        self.key(self.rng.choice(list(self.window.presenter.talk.keys.actions)).split()[0])

    def click_on(self):
        talk, forward = self.window.presenter.talk, self.rng.random() < 0.75
        moment, place, held = talk.slide.moment, talk.place, talk.slide.ink.blank
        listing, clicks = talk.scene_sheet.isVisible(), moment.clicks + (1 if forward else -1)
        self.key("Right" if forward else "Left")
        following, now = place + (1 if forward else -1), talk.slide.moment
        assert listing or not talk.slide.ink.blank, "the screen stays blank"
        if listing or held:
            expected = place, moment.clicks
        elif 0 <= clicks <= moment.last:
            expected = place, clicks
        elif 0 <= following < len(talk.deck.scenes):
            expected = following, 0 if forward else now.last
        else:
            expected = place, moment.clicks
        assert (talk.place, now.clicks) == expected, "a click led elsewhere"

    def jump(self):
        talk = self.window.presenter.talk
        place, number = talk.place, self.rng.randint(0, len(talk.deck.scenes) + 1)
        for name in [*f"{number:04}", "Return"]:
            self.key(name)
        assert talk.place == (number - 1 if 1 <= number <= len(talk.deck.scenes) else place)

    def blank(self):
        ink = self.window.presenter.talk.slide.ink
        before = ink.blank
        self.key(self.rng.choice("BW"))
        assert bool(ink.blank) != bool(before)

    def draw(self):
        """A stroke stays with its scene."""
        talk = self.window.presenter.talk
        ink, place = talk.slide.ink, talk.place
        if ink.tool != "pen":
            self.key("D")
        strokes = len(ink.strokes) + (not ink.blank)
        on_scene = place >= 0 and talk.deck.scenes[place].lab is self.window.page.session.lab
        drag(ink, self.spot(ink), self.spot(ink), steps=3, between=lambda: None)
        if on_scene and self.rng.random() < 0.5:
            talk.go_to(self.rng.randrange(len(talk.deck.scenes)))
            talk.go_to(place)
        assert len(ink.strokes) == strokes, "the pen's strokes changed"
        self.key("D")

    def talking_habits(self):
        return {self.click_on: 20, self.talk_key: 10, self.jump: 3, self.blank: 2, self.draw: 3}
