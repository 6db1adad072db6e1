<?xml version='1.0' encoding='utf-8'?>
<testsuites name="replication">
  <testsuite name="claims" tests="18" failures="7" errors="0" skipped="7">
    <testcase classname="claims.geometry" name="geometry.language-over-encoder">
      <failure type="claim.failed" message="Δ: same-language ρ − same-encoder ρ is −.0374 [−.090, .0149]; the rule asks: interval above 0; floor .132 (and 1 more part)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ −.0329 vs .0045; Δ −.0374 [−.090, .0149]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.language-prototype">
      <failure type="claim.failed" message="language accuracy above chance is −.067 [−.259, .126], p .77; the rule asks: significant and positive; floor .433 (and 1 more part)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: 2/18 vs 7/18; lead −.150 [−.452, .152]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h1-survives-controls">
      <skipped type="pytest.xfail" message="β(language), full, Wasserstein H1, colour, matched is .0188 [−.061, .099], p .52; the rule asks: significant and positive; floor .0391 (and 3 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: β .0188 to .0398 [−.089, .141], p .12 to .52
The difference is not special to loops: with labels shuffled within token count, components separate the languages too (z 2.3 to 2.9 in H0, 1.0 to 1.5 in H1).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blues-dont-split">
      <skipped type="pytest.xfail" message="S between the two blues, Wasserstein H0 is .0241 [−.231, .279]; the rule asks: interval within (−∞, .0200) (and 3 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: p .28 to .65; direct S −.0107 to .0241 [−.231, .279]
The paper's test says little: in 4 of its 4 cells it separates no pair of Russian colours, once corrected for trying them all.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.no-single-term">
      <failure type="claim.failed" message="Δ without black is −.0482 [−.105, .0091]; the rule asks: interval above 0; floor .132 (and 10 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.094 to −.0035 [−.163, .069]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.disjoint-samples">
      <failure type="claim.failed" message="Δ in fifth 1 is .0021 [−.0483, .053]; the rule asks: interval above 0; floor .132 (and 3 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: Δ −.060 to .073 [−.123, .148]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.sentence-invariant">
      <failure type="claim.failed" message="mean reliability at 1,200 lines a word is .580 [.454, .706]; the rule asks: interval within [.800, 1.00]" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: reliability .580 [.454, .706]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.english-pair">
      <failure type="claim.failed" message="ρ of mBERT and XLM-R in English is .081 [−.143, .305], p .23; the rule asks: significant and positive; floor .306" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: ρ .081 [−.143, .305]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.mmbert-reliability">
      <failure type="claim.failed" message="the others' lead over mmbert in same-language ρ is −.051 [−.147, .0446]; the rule asks: interval above 0; floor .079" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
FAIL: lead −.051 [−.147, .0446]; r .119 [−.161, .399]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="geometry.figure2-pattern">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: r .155 [−.0014, .311], p .025
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.language-effect">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: z 3.4 to 16.6; S .0067 to .151 [.0015, .235]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.length-control">
      <skipped type="pytest.xfail" message="S, Wasserstein H1, colour, matched is .0014 [−.0116, .0143], p .65; the rule asks: significant and positive; floor .0076 (and 1 more part)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: z: H0 −3.4 to −2.3, H1 0.4 to 1.5; S(H1) .0014 to .0045 [−.0116, .0188]
The difference is not special to loops: with labels shuffled within token count, components separate the languages too (z 2.3 to 2.9 in H0, 1.0 to 1.5 in H1).
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.not-color-specific">
      <skipped type="pytest.xfail" message="S, Wasserstein H1, adjectives, matched is .0026 [−.0080, .0131], p .39; the rule asks: significant and positive; floor .0069 (and 3 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: S(colour) − S(adjectives) −.0014 to −.0012 [−.0165, .0136]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.head-map">
      <skipped type="pytest.xfail" message="ρ with the published head map, H1 is .050 [−.137, .237]; the rule asks: interval above 0; floor .200" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 0 (H0), 0 (H1) heads; ρ .050 to .461 [−.137, .558]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.fertility">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: ru 2.32 [2.24, 2.41]; en 1.78 [1.69, 1.86]; es 1.82 [1.74, 1.90]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.h0-removed">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
PASS: β −.0125 to .0103 [−.0302, .0333]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.small-effect">
      <skipped type="pytest.xfail" message="excess, Wasserstein H1 is .0127 [−.0163, .0417]; the rule asks: interval within (0, .100) (and 1 more part)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: excess .0029 to .0127 [−.0320, .0417]
Only the H1 effect is small: in H0 the excess reaches 12%.
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="topology.blue-triples">
      <skipped type="pytest.xfail" message="all triples with синий, Wasserstein H0 is .0149 [−.0322, .062]; the rule asks: interval within (−.0100, .0100) (and 5 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
INCONCLUSIVE: 0 of 8 p below .05; −.0018 to .0149 [−.0397, .062]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="probes" tests="5" failures="0" errors="0" skipped="4">
    <testcase classname="claims.geometry" name="probe.color-specific">
      <skipped type="pytest.xfail" message="Δ(colour) − Δ(adjectives) is −.066 [−.239, .108]; the rule asks: interval above 0; floor 0" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.141 [−.254, −.0289] vs −.076 [−.225, .073]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.geometry" name="probe.beyond-spelling">
      <skipped type="pytest.xfail" message="Δ beyond spelling and piece counts is −.052 [−.106, .0022]; the rule asks: interval above 0; floor 0" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: Δ −.052 [−.106, .0022], from −.0374 [−.090, .0149]
The text is model-written (the bundled sample), not CC-100.
Encoders: mbert, xlmr-base, mmbert. The paper has mbert, xlmr-base, xlmr-large, mdeberta, mmbert.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
xlmr-base is xlmr-base at layer 8, not FacebookAI/xlm-roberta-base at layer 8.
mmbert is mmbert at layer 15, not jhu-clsp/mmBERT-base at layer 15.
Lines a word: 15. The paper has 1,200.
The setting permutations is 399, not 10000.
The setting resamples is 20, not 500.
The setting splits is 4, not 50.
The paper gives no word lists for Italian, Greek and Turkish, and no window, tests or intervals: those are ours. Words are matched by listed forms.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.word-order">
      <skipped type="pytest.xfail" message="S(Wasserstein H1) − S with the words shuffled is .0000 [−.0154, .0154]; the rule asks: interval above 0; floor .0015 (and 1 more part)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: lead in S .0000 to .0028 [−.0154, .0199]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.loops">
      <skipped type="pytest.xfail" message="S(Wasserstein H1) − S in H0 is .0025 [−.070, .075]; the rule asks: interval above 0; floor .0015 (and 3 more parts)" />
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
UNCLEAR: lead in S .0001 to .0046 [−.070, .078]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
    <testcase classname="claims.topology" name="probe.language-not-genre">
      <system-out>The text is model-written. Verdicts on it describe that sample only, not the papers.
YES: lead in S .0175 to .0198 [.0019, .0363]
The text is model-written (the bundled sample), not Leipzig news.
mbert is mbert at layer 8, not google-bert/bert-base-multilingual-cased at layer 8.
Lines a word: 4. The paper has 20.
The setting permutations is 399, not 10000.
The setting mined_per_word is 8, not 200.
The setting regression_permutations is 99, not 999.
The setting resamples is 20, not 1000.
Words are matched by listed forms, not by a lemmatizer.
Distances are exact, from float32 attention; the author's are within 1%, from float16.</system-out>
    </testcase>
  </testsuite>
</testsuites>
