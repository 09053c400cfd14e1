"""What presenters say when a story opens or closes, in English, Dutch, German and French."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b", re.IGNORECASE)


SIGN_OFF = _any(
    r"\w+ (?:news|reporting)(?:, (?:in |at |the )?\w+(?: \w+)?)*(?=\W*$)",
    r"back to (?:you|the studio)|reporting (?:live )?(?:from|for|in)|(?:we're |^)live (?:in|at)",
    r"that's (?:it|all) (?:for|from)|zurück (?:zu|nach|ins)|terug naar",
)
THANKS = _any(r"thanks|thank you|dank(?:e|jewel| je| u)|(?:vielen|herzlichen) dank|merci")
HANDOVER = _any(
    r"(?:has|have|with|sent us|get|filed) (?:the|this|our|that|more|his|her)"
    r"(?: \w+)? (?:report|story|details|latest)",
    r"has (?:more|that)(?=\W*$| on| from)|reports(?=\W*$| from| on| now)|for (?:more|the latest)",
    r"join(?:s|ing) (?:us|me)|joined (?:now |live )?by|correspondent\w*",
    r"here's (?:our )?\w+ \w+(?=\W*$)",
    r"is live|go live|korrespondent\w*|berichtet|verslaggever|reportage",
)
OPENER = _any(
    r"^(?:and )?(?:now(?: to| for)|finally|next|first|elsewhere|overseas|turning|moving on)",
    r"other news|breaking news|we (?:begin|start|turn)|top story|let's (?:go|turn)|good news",
    r"in (?:\w+ news|sports?|business)|on wall street|(?:to|for|at) the (?:weather|forecast)",
    r"^(?:und )?nun|zum (?:sport|wetter|schluss)|^(?:en )?(?:dan|nu) (?:nog|naar|het)|tot slot",
    r"ander nieuws|passons|en bref",
)
TODAY = _any(
    r"today|tonight|this (?:morning|afternoon|evening|week)|overnight",
    r"heute|vandaag|van(?:avond|ochtend|middag|nacht)|aujourd'hui|ce (?:soir|matin)",
)
CONTINUATION = _any(
    r"^(?:he|she|it|they|his|her|their|its|that|those|these|but|so|also|then|because|yes|no|still)",
    r"^(?:er|sie|es|aber|doch|auch|denn|dabei|damit|dann|deshalb|darauf|dort|außerdem|zuvor)",
    r"^(?:hij|zij|ze|maar|ook|dat|daar\w*|want|dus|il|elle|ils|elles|mais|donc)",
)
PERSONAL = _any(r"i|my|me|you|your|we|ich|wir|uns|ik|we|wij|je|nous|vous")
FORMALITY = _any(
    r"good (?:evening|morning|afternoon|night|bye)|goodbye|^(?:and )?welcome|^hello",
    r"this (?:\w+ )?bulletin",
    r"^(?:and )?i'm \w+ \w+(?=\W*$|,)|that(?:'s| is) the news|for (?:watching|listening)",
    r"guten (?:abend|morgen|tag)|willkommen|goede(?:navond|morgen|middag)|welkom|bonsoir|bonjour",
    r"caption(?:s|ing|ed) (?:\w+ )?by|subtitles by|untertitel\w*|ondertitel\w*|sous-titr\w*",
)
# Announces later stories even where no break follows.
PREVIEW = _any(r"^(?:still (?:ahead|to come)|coming up(?=[,:]| (?:tonight|next|later)))")
TEASER = _any(
    r"still (?:ahead|to come)|(?:just|straight) ahead|up next",
    r"when we (?:come back|return|continue)",
    r"^(?:and |also )?(?:coming up|ahead|next on|plus)|(?:coming up|next|ahead)(?=\W*$)",
    r"after (?:the|this) break|stay (?:with us|tuned)|(?:be )?right back|don't go away",
    r"nach der (?:werbung|pause)|bleiben sie dran|na de (?:reclame|pauze)",
    r"^(?:straks|zometeen)",
    r"après la pub\w*|restez avec nous",
)
ADVERT = _any(
    r"(?:ask|tell|talk to|call|see) your (?:doctor|dealer)|side effects (?:may )?include\w*",
    r"1-8\d\d-\w+|call (?:now|today)|(?:order|buy|shop|save|switch) (?:now|today|big|up to)",
    r"^introducing|^try|limited time|free (?:trial|shipping|quote)|money.back",
    r"\d+ ?(?:%|percent) off",
    r"(?:terms|restrictions|conditions)(?: may)? apply",
    r"brought to you by|(?<!captioning )sponsored by|use as directed",
    r"funding (?:for .{0,60})?(?:is|was|has been) provided|made possible by|viewers like you",
    r"(?:promo|offer|discount) code|support for .{0,40} comes from",
    r"paid for by|your local \w+ dealer",
    r"risiken und nebenwirkungen|präsentiert von|mogelijk gemaakt door|lees de bijsluiter",
)
CUSTOMER = _any(r"you|your|jouw|votre")
