"""The labels that the network predicts. The export copies them into the model file."""

TAGS = (
    "NN IN DT NNP PRP JJ RB . VB NNS , CC VBD VBP VBZ CD VBN VBG MD TO PRP$ -RRB- -LRB- WDT : WRB `` '' WP RP "
    "UH POS HYPH NNPS JJR JJS EX NFP RBR ADD GW $ SYM PDT LS FW RBS AFX WP$"
).split()

DEPS = (
    "dep punct case nsubj det root advmod obj amod obl conj compound mark nmod cc aux cop advcl nmod:poss xcomp "
    "ccomp acl:relcl flat parataxis appos nummod acl aux:pass nsubj:pass obl:unmarked nmod:unmarked discourse "
    "compound:prt iobj list expl fixed nmod:desc obl:agent csubj nsubj:outer det:predet vocative goeswith "
    "advcl:relcl cc:preconj"
).split()

# Index 0 means "not the head of an argument". Labels seen fewer than 20 times in EWT are left out.
ROLES = (
    "O ARG0 ARG1 ARG2 ARG3 ARG4 ARGM-TMP ARGM-ADV ARGM-MOD ARGM-NEG ARGM-LOC ARGM-DIS ARGM-MNR ARGM-PRP ARGM-PRR "
    "ARGM-CAU ARGM-DIR ARGM-EXT ARGM-PRD ARGM-GOL ARGM-COM R-ARG0 R-ARG1 R-ARG2 R-ARGM-LOC R-ARGM-TMP "
    "R-ARGM-ADV C-ARG0 C-ARG1 C-ARG2 C-ARG3 C-V"
).split()
