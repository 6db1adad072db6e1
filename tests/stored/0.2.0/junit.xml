<?xml version='1.0' encoding='utf-8'?>
<testsuites name="replication">
  <testsuite name="claims" tests="18" failures="7" errors="0" skipped="7">
    <testcase classname="claims.geometry" name="geometry.language-over-encoder">
      <failure type="claim.failed" message="The measure “the lead of language over encoder (Δ)” (−.0374 [−.0897, .0149]) is not clearly above 0, and lies wholly below our floor of .132. The measure “agreement between encoders on one language (ρ)” (−.0329 [−.0857, .0199], p .59) is not significantly positive, and lies wholly below our floor of .231." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ −.0329 for the same language, .0045 for the same encoder; difference Δ −.0374 [−.0897, .0149]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.language-prototype">
      <failure type="claim.failed" message="Both measures are not significantly positive, and lie wholly below the floors that we set. One is “accuracy in naming the language (0 is chance, 1 is perfect)” (−.067 [−.259, .126], p .77)." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: language named for 2 of 18 RDMs (chance 3), encoder for 7 (chance 6)
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h1-survives-controls">
      <skipped type="pytest.xfail" message="All 4 measures are not significantly positive, but could still reach the floors that we set. One is “Language coefficient (β) after controls: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0188 [−.0534, .0910], p .52)." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: language coefficient β .0188 to .0398 [−.0755, .1274], p .12 to .52
The difference is not special to loops: with labels shuffled within token count, components separate the languages too (z 2.3 to 2.9, and 1.0 to 1.5 for loops).
With the distances in components (H0) and in attention entropy as further controls, β is .0120 to .0228 [−.1598, .2053] (Freedman–Lane p .54 to .69), which is an undefined share of what it was.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blues-dont-split">
      <skipped type="pytest.xfail" message="4 of the 8 measures are too uncertain to be placed below our bound of .02. One is “Separation (S) of the two blues: components (H0), Wasserstein distance” (.0241 [−.4325, .4806])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: the paper's test: p .28 to .65; our separation S −.0107 to .0241 [−.4325, .4806]
The paper's test says little: in 4 of its 4 measures it separates no pair of Russian colours, once corrected for trying them all.
The bound of .02 is wide: English against Spanish would pass it in 4 of 4 measures (S −.0040 to .0015).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.no-single-term">
      <failure type="claim.failed" message="All 11 measures are not clearly above 0, and lie wholly below our floor of .132. One is “Δ without black” (−.0482 [−.1055, .0091])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: lead of language over encoder, Δ −.094 to −.0035 [−.163, .0693]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.disjoint-samples">
      <failure type="claim.failed" message="4 of the 5 measures are not clearly above 0, and lie wholly below our floor of .132. One is “Δ in fifth 1” (.0021 [−.0483, .0526])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: lead of language over encoder, Δ −.060 to .073 [−.123, .148]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.sentence-invariant">
      <failure type="claim.failed" message="The measure “agreement between two samples, projected to 1,200 lines a word (ρ)” (.580 [.454, .706]) should lie between our bounds of .8 and 1, and is wholly outside." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: two samples agree at ρ .580 [.454, .706]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.english-pair">
      <failure type="claim.failed" message="The measure “agreement of mBERT and XLM-R on English (ρ)” (.081 [−.143, .305], p .23) is not significantly positive, and lies wholly below our floor of .307." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: they agree at ρ .081 [−.143, .305]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.mmbert-reliability">
      <failure type="claim.failed" message="The measure “how much more the other encoders agree with each other than with mmBERT (ρ)” (−.051 [−.147, .045]) is not clearly above 0, and lies wholly below our floor of .079." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: mmBERT's agreement is lower by −.051 [−.147, .045]; reliability and agreement correlate at r .119 [−.161, .399]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.figure2-pattern">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: the two matrices correlate at r .155 [−.001, .311], p .025
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.language-effect">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: z 3.4 to 16.6; separation S .0067 to .151 [.0025, .237]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.length-control">
      <skipped type="pytest.xfail" message="2 of the 4 measures are not significantly positive, but could still reach the floors that we set. One is “Separation (S) of languages: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0014 [−.0116, .0144], p .65)." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: z −3.4 to −2.3 for components (H0) and 0.4 to 1.5 for loops (H1), whose S is .0014 to .0045 [−.0116, .0192]
The difference is not special to loops: with labels shuffled within token count, components separate the languages too (z 2.3 to 2.9, and 1.0 to 1.5 for loops).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.not-color-specific">
      <skipped type="pytest.xfail" message="2 of the 10 measures are not significantly positive, but could still reach the floors that we set. One is “Separation (S) of languages: loops (H1), Wasserstein distance, other adjectives, lines matched for length” (.0026 [−.0055, .0107], p .39). 2 of the 10 measures are too uncertain to be placed within the bounds that we set. One is “Separation minus that for other adjectives: loops (H1), Wasserstein distance, colour words, lines matched for length” (−.0012 [−.0150, .0126])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: in loops (H1), S for colours minus S for adjectives −.0014 to −.0012 [−.0178, .0149]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.head-map">
      <skipped type="pytest.xfail" message="The measure “Rank correlation (ρ) with the published map of heads: loops (H1)” (.051 [−.154, .256]) could be 0, but could also reach our floor of .2." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 0 heads for components (H0), 0 for loops (H1); rank correlation .051 to .461 [−.154, .548]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.fertility">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: Russian 2.32 [2.24, 2.40]; English 1.78 [1.69, 1.87]; Spanish 1.82 [1.73, 1.90]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h0-removed">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: language coefficient β −.0125 to .0103 [−.0321, .0367]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.small-effect">
      <skipped type="pytest.xfail" message="Both measures are too uncertain to be placed between our bounds of 0 and .1. One is “Excess distance between languages over that within a word: loops (H1), Wasserstein distance” (.0127 [−.0148, .0403])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: excess distance .0029 to .0127 [−.0315, .0403]
Only the effect in loops (H1) is small: in components (H0) the excess reaches 12%.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blue-triples">
      <skipped type="pytest.xfail" message="No test found an effect, but that does not rule one out. All 8 measures are too uncertain to be placed between our bounds of −.01 and .01. One is “Translations' distance beyond chance, all concepts, with синий: components (H0), Wasserstein distance” (.0149 [−.0238, .0537])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 0 of 8 uncorrected p below .05; distance beyond chance −.0018 to .0149 [−.0372, .0537]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="probes" tests="16" failures="0" errors="0" skipped="15">
    <testcase classname="claims.geometry" name="probe.color-specific">
      <skipped type="pytest.xfail" message="The measure “Δ for colour, minus Δ for other adjectives” (−.066 [−.239, .108]) could lie on either side of our floor of 0." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.141 [−.254, −.029] for colour; −.076 [−.225, .073] for other adjectives
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.beyond-spelling">
      <skipped type="pytest.xfail" message="The measure “Δ with spelling and piece counts taken out” (−.052 [−.106, .002]) could lie on either side of our floor of 0." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.0374 [−.0897, .0149] of the encoders; −.052 [−.106, .002] with spelling and piece counts taken out
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-training">
      <skipped type="pytest.xfail" message="The measure “Δ of the run's encoders, minus Δ with random weights” (−.167 [−.257, −.077]) lies wholly below our floor of 0." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: Δ −.0374 [−.0897, .0149] of the run's encoders; .130 [.071, .189] with random weights
On disjoint halves of the lines, Δ of the run's encoders is .0160, and .0423 with random weights, which would leave the answer unclear.
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-context">
      <skipped type="pytest.xfail" message="The measure “Δ of the run's encoders, minus Δ with each word read alone” (.0043 [−.0746, .0833]) could lie on either side of our floor of 0." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.0374 [−.0897, .0149] of the run's encoders; −.0417 [−.0832, −.0002] with each word read alone
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-encoder">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
YES: Δ .0160 [−.0134, .0455] of the encoders, on disjoint halves; −.106 [−.191, −.022] of word counts
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.across-genres">
      <skipped type="pytest.skip" message="it needs a second corpus: pass --second-corpus DIR" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.other-encoders">
      <skipped type="pytest.xfail" message="The measure “Δ in the other encoders” (.0192 [−.0995, .1379]) could lie on either side of our floor of 0." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.0374 [−.0897, .0149] of the run's encoders; .0192 [−.0995, .1379] in the other encoders
Not all are new: the run's own encoders include xlmr-base and mmbert.
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.human-colour">
      <skipped type="pytest.xfail" message="The measure “mean agreement of the encoders' RDMs with human colour space (ρ)” (.0088 [−.0727, .0903]) lies wholly below our floor of .2." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: mean ρ .0088 [−.0727, .0903], p .38
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.own-rdm">
      <skipped type="pytest.skip" message="it needs a model RDM: set model_rdm, under [geometry] in the profile, to a CSV file" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.word-order">
      <skipped type="pytest.xfail" message="Both measures could lie on either side of the floors that we set. One is “Separation of languages by loops, minus that with the words shuffled, Wasserstein distance” (.0000 [−.0153, .0154])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Words shuffled: S .0021 to .0029 [−.0084, .0143]; the languages' loops: S .0029 to .0049 [−.0116, .0208]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops">
      <skipped type="pytest.xfail" message="All 4 measures could lie on either side of the floors that we set. One is “Separation of languages by loops, minus that by components (H0), Wasserstein distance” (.0025 [−.0654, .0703])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Components, not loops: S .0003 to .0005 [−.0732, .0740]; Entropy, not loops: S .0028 [−.0647, .0704]; the languages' loops: S .0029 to .0049 [−.0116, .0208]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.language-not-genre">
      <skipped type="pytest.skip" message="it needs a second corpus: pass --second-corpus DIR" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops-need-training">
      <skipped type="pytest.xfail" message="Both measures could lie on either side of the floors that we set. One is “Separation of languages by loops, minus that with random weights, Wasserstein distance” (.0001 [−.0086, .0088])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Untrained network: S .0004 to .0028 [−.0125, .0159]; the languages' loops: S .0029 to .0049 [−.0116, .0208]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops-other-encoder">
      <skipped type="pytest.xfail" message="Both measures could lie on either side of the floors that we set. One is “Separation (S) in xlmr-base, Wasserstein distance” (.0107 [−.0008, .0222])." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Another encoder, xlmr-base: S .0013 to .0107 [−.0115, .0222]; the languages' loops: S .0029 to .0049 [−.0116, .0208]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.same-content">
      <skipped type="pytest.skip" message="it needs translations, line for line: pass --parallel-corpus DIR" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.blues-differ">
      <skipped type="pytest.xfail" message="The measure “Measures, of 4, in which the blues differ at equal length” (0) does not meet the requirement (at least one, after Holm's correction)." />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: they differ in 0 of 4 measures; in loops (H1), S .0045 to .0059 [−.0239, .0358]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
</testsuites>
