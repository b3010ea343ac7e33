"""An imitation of TREC disks 4 and 5. The layout and markup are the disks'; the text is made up."""

from pathlib import Path

import ncompress
from readers.harness import write_tree

FT = """<DOC>
<DOCNO>FT911-1</DOCNO>
<PROFILE>_AN-BENBQAD8FT</PROFILE>
<DATE>910514
</DATE>
<HEADLINE>
FT  14 MAY 91 / Exporters see red
</HEADLINE>
<BYLINE>
   By A CORRESPONDENT
</BYLINE>
<DATELINE>
   LONDON
</DATELINE>
<TEXT>
Tape makers complain that red
tape costs them more than R&D does.
</TEXT>
<XX>
Countries:-
</XX>
<CN>GBZ  United Kingdom.
</CN>
<PUB>The Financial Times
</PUB>
<PAGE>
London Page 7
</PAGE>
</DOC>
"""

FR94 = """<DOC>
<DOCNO> FR940104-{part}-00001 </DOCNO>
<PARENT> FR940104-{part}-00001 </PARENT>
<TEXT>

<!-- PJG FTAG 4700 -->

<!-- PJG STAG 4700 -->

<!-- PJG ITAG l=50 g=1 f=1 -->

<USDEPT>DEPARTMENT OF RIBBONS</USDEPT>
<!-- PJG /ITAG -->

<!-- PJG ITAG l=52 g=1 f=1 -->

<CFRNO>99 CFR Part 12</CFRNO>
<!-- PJG 0012 frnewline -->

<RINDOCK>[Docket No. 94&hyph;7]</RINDOCK>
<!-- PJG /ITAG -->

<!-- PJG ITAG l=55 g=1 f=1 -->

<DOCTITLE>Ribbons, Part {part}</DOCTITLE>
<!-- PJG /ITAG -->
<SUMMARY>
<!-- PJG ITAG l=10 g=1 f=2 -->
SUMMARY:
<!-- PJG /ITAG -->

<!-- PJG ITAG l=10 g=1 f=1 -->
 Under &sect;&blank;12 the red&hyph;tape rule binds the
<!-- PJG /ITAG -->

<!-- PJG ITAG l=10 g=1 f=3 -->
Ribbon Board
<!-- PJG /ITAG -->

<!-- PJG ITAG l=10 g=1 f=1 -->
 and its
<!-- PJG 0012 frnewline -->

agents
<!-- PJG 0012 frnewline -->

<!-- PJG 0012 frnewline -->
Samples of &agr; dye are exempt.
<!-- PJG /ITAG -->

<!-- PJG QTAG 02 -->
<!-- PJG /QTAG -->
</SUMMARY>
<DATE>
Comments are due in March.
</DATE>
<SIGNER>The Signer,</SIGNER>
<SIGNJOB>Acting Administrator.</SIGNJOB>
<FRFILING>[FR Doc. 94&hyph;1 Filed 1&hyph;3&hyph;94; 8:45 am]</FRFILING>
<BILLING>BILLING CODE 0000&hyph;00&hyph;M</BILLING>
<!-- PJG /STAG -->

<!-- PJG /FTAG -->
</TEXT>
</DOC>
"""

FBIS = """
<DOC>
<DOCNO> FBIS3-1 </DOCNO>
<HT>  "drxxx000_a_94001" </HT>

<HEADER>
<H2>   March Reports </H2>
<AU>   FBIS-XXX-94-001 </AU>
Document Type:Daily Report
<DATE1>  1 March 1994 </DATE1>
</HEADER>

<F P=100> Europe </F>
<F P=101> RURITANIA </F>
<H3> <TI>   Minister Promises Reform </TI></H3>
<F P=102>  XX0103000094 Capital Radio in Ruritanian 0900 GMT
1 Mar 94 </F>

<TEXT>
Language: <F P=105> Ruritanian </F>
Article Type:BFN

<F P=106> [Report from the studio] </F>
  [Text] The minister told the caf\xe9 owners <3> of Ta&pacute;ia
that red tape will go. [passage omitted]
<H4> Prices &amp; Wages </H4>
  Bread costs &pound;1.
</TEXT>

</DOC>

<DOC>
<DOCNO> FBIS3-3 </DOCNO>
<TEXT>
Language: the barrier that remains.
</TEXT>
</DOC>
"""

LATIMES = """<DOC>
<DOCNO> LA010189-0001 </DOCNO>
<DOCID> 1 </DOCID>
<DATE>
<P>
January 1, 1989, Sunday, Home Edition
</P>
</DATE>
<SECTION>
<P>
Metro; Part 2; Page 3; Column 1
</P>
</SECTION>
<LENGTH>
<P>
17 words
</P>
</LENGTH>
<HEADLINE>
<P>
HARBOR PLAN STALLS;
</P>
<P>
BOATS WAIT
</P>
</HEADLINE>
<BYLINE>
<P>
By A STAFF WRITER
</P>
</BYLINE>
<TEXT>
<P>
The buoys were red
</P>
<P>
tape held the gate shut, and red
tape the harbor.
</P>
<TABLE CWL="1.2IN:0.8IN" WDM="ABS">
<TABLEROW><TABLECELL>Berths</TABLECELL><CELLRULE></CELLRULE><TABLECELL>40</TABLECELL></TABLEROW>
</TABLE>
</TEXT>
<GRAPHIC>
<P>
Photo, The harbor at dawn
</P>
</GRAPHIC>
<TYPE>
<P>
Column
</P>
</TYPE>
</DOC>
<DOC>
<DOCNO> LA010189-0002 </DOCNO>
<DOCID> 2 </DOCID>
<GRAPHIC>
<P>
Photo, A boat
</P>
</GRAPHIC>
</DOC>
"""

CR = """<DOC>
<DOCNO> CR93{house}-1 </DOCNO>
<TEXT>
<FLD001>Remarks</FLD001>
<FLD002>January 5, 1993
<TTL>ON PAPERWORK {house}</TTL>
<TI>[Page: {house}1]</TI>
Mr. Speaker, I rise against red tape.
<PRE>
Yeas 10   Nays 2
</PRE>
</TEXT>
</DOC>
"""

README = """The records look like this one:

<DOC>
<DOCNO> FBIS3-50 </DOCNO>
<TEXT>
A sample that is no part of the corpus.
</TEXT>
</DOC>
"""

FILES = {
    "disk4/cr/efiles/cr93e1.z": CR.format(house="E"),
    "disk4/cr/hfiles/cr93h1.z": CR.format(house="H"),
    "disk4/dtds/ftdtd.z": "<!ELEMENT DOC - - (DOCNO, TEXT)>\n",
    "disk4/fr94/01/fr940104.0z": FR94.format(part=0),
    "disk4/fr94/01/fr940104.1z": FR94.format(part=1),
    "disk4/fr94/aux/frcheck.c": 'int main() { return puts("<DOC>"); }\n',
    "disk4/fr94/readchg.z": "Changes since the first pressing.\n",
    "disk4/ft/ft911/ft911_1.z": FT,
    "disk4/ft/readmeft.z": README,
    "disk5/.DS_Store": "\0\0\0\1Bud1",
    "disk5/contents": "What this disk holds.\n",
    "disk5/fbis/fb396001.z": FBIS,
    "disk5/fbis/ReadMeFB.txt": README,
    "disk5/latimes/la010189.z": LATIMES,
}

EXPECTED = [
    *(
        (f"CR93{house}-1", "CR", (f"ON PAPERWORK {house}", "Mr. Speaker, I rise against red tape."))
        for house in "EH"
    ),
    *(
        (
            f"FR940104-{part}-00001",
            "FR94",
            (
                "DEPARTMENT OF RIBBONS",
                f"Ribbons, Part {part}",
                "Under § 12 the red-tape rule binds the Ribbon Board and its agents",
                "Samples of α dye are exempt.",
                "Comments are due in March.",
            ),
        )
        for part in (0, 1)
    ),
    (
        "FT911-1",
        "FT",
        ("Exporters see red", "Tape makers complain that red tape costs them more than R&D does."),
    ),
    (
        "FBIS3-1",
        "FBIS",
        (
            "Minister Promises Reform",
            "The minister told the café owners of Taṕia that red tape will go.",
            "Prices & Wages",
            "Bread costs £1.",
        ),
    ),
    ("FBIS3-3", "FBIS", ("Language: the barrier that remains.",)),
    (
        "LA010189-0001",
        "LATIMES",
        (
            "HARBOR PLAN STALLS;",
            "BOATS WAIT",
            "The buoys were red",
            "tape held the gate shut, and red tape the harbor.",
        ),
    ),
    ("LA010189-0002", "LATIMES", ()),
]


def make_disks(root: Path, *, case=str.lower, packed: bool = True) -> tuple[Path, Path]:
    """Write both disks below `root`, and return their folders."""
    files = {}
    for name, text in FILES.items():
        data = text.encode("latin-1")
        if name.endswith("z") and packed:
            data = ncompress.compress(data)
        elif name.endswith("z"):
            name = name.removesuffix("z").removesuffix(".")
        files[case(name)] = data
    write_tree(root, files)
    return root / case("disk4"), root / case("disk5")
