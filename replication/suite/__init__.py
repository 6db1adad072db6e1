"""From a paper's declaration to evidence and verdicts. It knows no particular paper."""
