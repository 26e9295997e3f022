"""Every page, with the least role that may open it. A viewer's pages open to all if the admin makes browsing public."""

from kb.access import Role
from nellweb.site import accounts, beliefs, home, predicates, verdicts
from nellweb.site.guard import page

urlpatterns = [
    page("sign-in/", accounts.sign_in, Role.STRANGER, "sign-in"),
    page("sign-out/", accounts.sign_out, Role.STRANGER, "sign-out"),
    page("setup/<token>/", accounts.setup, Role.STRANGER, "setup"),
    page("welcome/<int:id>/<token>/", accounts.welcome, Role.STRANGER, "welcome"),
    page("password/", accounts.password, Role.VIEWER, "password"),
    page("", home.home, Role.VIEWER, "home"),
    page("ontology/", predicates.ontology, Role.VIEWER, "ontology"),
    page("predicates/<name>/", predicates.beliefs, Role.VIEWER, "predicate"),
    page("belief/", beliefs.belief, Role.VIEWER, "belief"),
    page("learning/", home.control, Role.TRAINER, "control"),
    page("verdicts/", verdicts.judge, Role.TRAINER, "judge"),
]
