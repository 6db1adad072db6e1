<?xml version='1.0' encoding='utf-8'?>
<testsuites name="replication" time="0">
  <testsuite name="claims" tests="18" time="0" failures="7" errors="0" skipped="7">
    <testcase classname="claims.geometry" name="geometry.language-over-encoder" time="0">
      <failure type="claim.failed" message="The measure “the lead of language over encoder (Δ)” (−.051 [−.139, .036]) is not clearly above 0, and lies wholly below our floor of .164. The measure “agreement between encoders on one language (ρ)” (−.0468 [−.1411, .0475], p .81) is not significantly above 0, and lies wholly below our floor of .284.">The measure “the lead of language over encoder (Δ)” (−.051 [−.139, .036]) is not clearly above 0, and lies wholly below our floor of .164. The measure “agreement between encoders on one language (ρ)” (−.0468 [−.1411, .0475], p .81) is not significantly above 0, and lies wholly below our floor of .284.
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ −.0468 vs .0047; Δ −.051 [−.139, .036]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ −.0468 vs .0047; Δ −.051 [−.139, .036]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.language-prototype" time="0">
      <failure type="claim.failed" message="The measure “accuracy in naming the language (0 is chance, 1 is perfect)” (.100 [−.119, .319], p .31) is not significantly above 0, and lies wholly below our floor of .35.">The measure “accuracy in naming the language (0 is chance, 1 is perfect)” (.100 [−.119, .319], p .31) is not significantly above 0, and lies wholly below our floor of .35.
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: language 3, encoder 4 of 12; by guessing, 2 and 6
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: language 3, encoder 4 of 12; by guessing, 2 and 6
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h1-survives-controls" time="0">
      <skipped type="pytest.xfail" message="All 4 measures are not significantly above 0, but could still reach the floors that we set. One is “Language coefficient (β) after controls: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0268 [−.1114, .1650], p .24).">All 4 measures are not significantly above 0, but could still reach the floors that we set. One is “Language coefficient (β) after controls: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0268 [−.1114, .1650], p .24).
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: β .0080 to .0329 [−.1530, .1758], p .18 to .75
At equal length, components tell the languages apart at least as well as loops do: .541 [.515, .567] against .499 [.448, .549], where chance is .5. Their effect only looks removed because their distances vary so much with length.
With the distances in components (H0) and in attention entropy held too, β is .0115 to .0253 [−.1784, .2014] (Freedman–Lane p .25 to .53).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: β .0080 to .0329 [−.1530, .1758], p .18 to .75
At equal length, components tell the languages apart at least as well as loops do: .541 [.515, .567] against .499 [.448, .549], where chance is .5. Their effect only looks removed because their distances vary so much with length.
With the distances in components (H0) and in attention entropy held too, β is .0115 to .0253 [−.1784, .2014] (Freedman–Lane p .25 to .53).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blues-dont-split" time="0">
      <skipped type="pytest.xfail" message="4 of the 8 measures are too uncertain to be placed below our bound of .02. One is “Separation (S) of the two blues: components (H0), Wasserstein distance” (−.0499 [−.1940, .0942]).">4 of the 8 measures are too uncertain to be placed below our bound of .02. One is “Separation (S) of the two blues: components (H0), Wasserstein distance” (−.0499 [−.1940, .0942]).
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: p .41 to .98; S −.0499 to .0461
The paper's test says little: in 4 of its 4 measures it separates no pair of Russian words, once corrected for trying them all.
The bound of .02 is wide: English against Spanish would pass it in 3 of 4 measures (S −.0027 to .0036).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: p .41 to .98; S −.0499 to .0461
The paper's test says little: in 4 of its 4 measures it separates no pair of Russian words, once corrected for trying them all.
The bound of .02 is wide: English against Spanish would pass it in 3 of 4 measures (S −.0027 to .0036).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.no-single-term" time="0">
      <failure type="claim.failed" message="All 11 measures are not clearly above 0, and lie wholly below our floor of .164. One is “Δ without black” (−.0462 [−.1546, .0622]).">All 11 measures are not clearly above 0, and lie wholly below our floor of .164. One is “Δ without black” (−.0462 [−.1546, .0622]).
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.105 to −.0081 [−.222, .0996]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.105 to −.0081 [−.222, .0996]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.disjoint-samples" time="0">
      <failure type="claim.failed" message="All 5 measures are not clearly above 0, and lie wholly below our floor of .164. One is “Δ in fifth 1” (.052 [−.044, .148]).">All 5 measures are not clearly above 0, and lie wholly below our floor of .164. One is “Δ in fifth 1” (.052 [−.044, .148]).
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.073 to .052 [−.158, .148]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.073 to .052 [−.158, .148]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.sentence-invariant" time="0">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: ρ .393; projected, .915 [.814, 1.000]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.english-pair" time="0">
      <failure type="claim.failed" message="The measure “agreement of the two encoders on English (ρ)” (.0488 [−.1565, .2542], p .4) is not significantly above 0, and lies wholly below our floor of .307.">The measure “agreement of the two encoders on English (ρ)” (.0488 [−.1565, .2542], p .4) is not significantly above 0, and lies wholly below our floor of .307.
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ .0488 [−.1565, .2542]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ .0488 [−.1565, .2542]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.mmbert-reliability" time="0">
      <skipped type="pytest.skip" message="it is about the encoder mmbert, which this run lacks">it is about the encoder mmbert, which this run lacks
The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.figure2-pattern" time="0">
      <skipped type="pytest.xfail" message="The measure “correlation with the published matrix, beyond its block means (r)” (.0208 [−.2037, .2453], p .4) is not significantly above 0, but could still reach our floor of .2.">The measure “correlation with the published matrix, beyond its block means (r)” (.0208 [−.2037, .2453], p .4) is not significantly above 0, but could still reach our floor of .2.
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: r .0208 [−.2037, .2453]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: r .0208 [−.2037, .2453]
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.language-effect" time="0">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: z 4.0 to 14.7; S .0119 to .141
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.length-control" time="0">
      <failure type="claim.failed" message="The measure “Separation (S) of languages: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0012 [−.0044, .0068], p .61) is not significantly above 0, and lies wholly below our floor of .0076.">The measure “Separation (S) of languages: loops (H1), Wasserstein distance, colour words, lines matched for length” (.0012 [−.0044, .0068], p .61) is not significantly above 0, and lies wholly below our floor of .0076.
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: z −2.9 to −2.2 (H0), 0.2 to 0.5 (H1)
At equal length, components tell the languages apart at least as well as loops do: .541 [.515, .567] against .499 [.448, .549], where chance is .5. Their effect only looks removed because their distances vary so much with length.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: z −2.9 to −2.2 (H0), 0.2 to 0.5 (H1)
At equal length, components tell the languages apart at least as well as loops do: .541 [.515, .567] against .499 [.448, .549], where chance is .5. Their effect only looks removed because their distances vary so much with length.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.not-color-specific" time="0">
      <failure type="claim.failed" message="2 of the 10 measures are not significantly above 0, and lie wholly below the floors that we set. One is “Separation (S) of languages: loops (H1), Wasserstein distance, other adjectives, lines matched for length” (−.0044 [−.0125, .0038], p .18).">2 of the 10 measures are not significantly above 0, and lie wholly below the floors that we set. One is “Separation (S) of languages: loops (H1), Wasserstein distance, other adjectives, lines matched for length” (−.0044 [−.0125, .0038], p .18).
The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: gap in S .0055 to .0063 [−.0079, .0206]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</failure>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: gap in S .0055 to .0063 [−.0079, .0206]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.head-map" time="0">
      <skipped type="pytest.xfail" message="The measure “Rank correlation (ρ) with the published map of heads: loops (H1)” (.076 [−.052, .205]) could be 0, but could also reach our floor of .2.">The measure “Rank correlation (ρ) with the published map of heads: loops (H1)” (.076 [−.052, .205]) could be 0, but could also reach our floor of .2.
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 112 and 0 heads; ρ .076 to .439
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 112 and 0 heads; ρ .076 to .439
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.fertility" time="0">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: ru 2.39, en 1.78, es 1.86
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h0-removed" time="0">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: β −.0186 to −.0020 [−.0403, .0130]
The better calibrated Freedman–Lane test disagrees on 1 of the 4 coefficients (p .03, against .07).
At equal length, components tell the languages apart at least as well as loops do: .541 [.515, .567] against .499 [.448, .549], where chance is .5. Their effect only looks removed because their distances vary so much with length.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.small-effect" time="0">
      <skipped type="pytest.xfail" message="Both measures are too uncertain to be placed between our bounds of 0 and .1. One is “Excess distance between languages over that within a word: loops (H1), Wasserstein distance” (.0215 [−.0078, .0509]).">Both measures are too uncertain to be placed between our bounds of 0 and .1. One is “Excess distance between languages over that within a word: loops (H1), Wasserstein distance” (.0215 [−.0078, .0509]).
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: .0139 to .0215 [−.0244, .0522]
Only the effect in loops (H1) is small: in components (H0) the excess reaches 16%.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: .0139 to .0215 [−.0244, .0522]
Only the effect in loops (H1) is small: in components (H0) the excess reaches 16%.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blue-triples" time="0">
      <skipped type="pytest.xfail" message="All 8 measures are too uncertain to be placed between our bounds of −.01 and .01. One is “Translations' distance beyond chance, all concepts, with синий: components (H0), Wasserstein distance” (.0205 [−.0149, .0559]).">All 8 measures are too uncertain to be placed between our bounds of −.01 and .01. One is “Translations' distance beyond chance, all concepts, with синий: components (H0), Wasserstein distance” (.0205 [−.0149, .0559]).
The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 2 of 8; −.0012 to .0213 [−.0321, .0559]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 2 of 8; −.0012 to .0213 [−.0321, .0559]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="controls" tests="18" time="0" failures="0" errors="0" skipped="18">
    <testcase classname="claims.geometry" name="probe.needs-training" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0405 [−.0928, .0117]; in full −.0480
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0405 [−.0928, .0117]; in full −.0480
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-context" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0455 [−.1386, .0476]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0455 [−.1386, .0476]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-own-lines" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0372 [−.1277, .0534]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0372 [−.1277, .0534]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.beyond-spelling" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.060 [−.190, .071]; in full −.0482
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.060 [−.190, .071]; in full −.0482
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.needs-encoder" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0250 [−.1332, .0832]; in full 0
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.0250 [−.1332, .0832]; in full 0
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.other-encoders" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .0184 [−.0300, .0668]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .0184 [−.0300, .0668]; in full −.0490
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.across-genres" time="0">
      <skipped type="pytest.xfail" message="It has no interval, which takes five languages, token counts or other units.">It has no interval, which takes five languages, token counts or other units.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .0308; in full .0276
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .0308; in full .0276
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.color-specific" time="0">
      <skipped type="pytest.xfail" message="It has no interval, which takes five languages, token counts or other units.">It has no interval, which takes five languages, token counts or other units.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.052; in full .0297
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: −.052; in full .0297
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.human-colour" time="0">
      <skipped type="pytest.xfail" message="The measure “mean agreement of the encoders' RDMs with human colour space (ρ)” (−.0152 [−.1634, .1330]) lies wholly below our floor of .2.">The measure “mean agreement of the encoders' RDMs with human colour space (ρ)” (−.0152 [−.1634, .1330]) lies wholly below our floor of .2.
The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: ρ −.0152 [−.1634, .1330], p .6
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: ρ −.0152 [−.1634, .1330], p .6
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.own-rdm" time="0">
      <skipped type="pytest.xfail" message="The measure “mean agreement of the encoders' RDMs with model.csv (ρ)” (−.159 [−.372, .055]) lies wholly below our floor of .2.">The measure “mean agreement of the encoders' RDMs with model.csv (ρ)” (−.159 [−.372, .055]) lies wholly below our floor of .2.
The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: ρ −.159 [−.372, .055], p .97
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NO: ρ −.159 [−.372, .055], p .97
The text is model-written (the bundled sample), not CC-100.
The encoders are mbert, xlmr-base. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
Each word has 15 lines of text, where the paper has 1,200.
The setting permutations is 399, not 10000.
The setting depth is 0.17, not the default.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists but for English, Russian and Spanish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.word-order" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .525 [.470, .581]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .525 [.470, .581]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops-need-training" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .458 [.410, .505]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .458 [.410, .505]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops" time="0">
      <skipped type="pytest.xfail" message="The value is clearly above chance. The full value is not clearly above chance.">The value is clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .541 [.515, .567]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .541 [.515, .567]; in full .499
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops-other-encoder" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .533 [.475, .591]; in full .490
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .533 [.475, .591]; in full .490
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.beyond-pieces" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .490 [.441, .540]; in full .469
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .490 [.441, .540]; in full .469
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.same-content" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .516 [.472, .560]; in full .506
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .516 [.472, .560]; in full .506
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.language-not-genre" time="0">
      <skipped type="pytest.xfail" message="The value is not clearly above chance. The full value is not clearly above chance.">The value is not clearly above chance. The full value is not clearly above chance.
The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .470 [.436, .504]; in full .498
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: .470 [.436, .504]; in full .498
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.blues-differ" time="0">
      <skipped type="pytest.skip" message="its groups have too few lines of equal length">its groups have too few lines of equal length
The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</skipped>
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
NOT RUN: –
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Each word has 4 lines of text, where the paper has 20.
The setting permutations is 399, not 10000.
The setting window is 4, not 10.
The setting words_after is 4, not 5.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 40, not 1000.
Words are matched by listed forms in any letter case. The author compares lemmas exactly, which drops some lines; a variant imitates that.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
</testsuites>
