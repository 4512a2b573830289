#!/usr/bin/env bash
# Drives pipeline-dna, whose path is the argument, as a user would.
set -euxo pipefail
dna=$1
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

printf '>a"b\033[1m gene\nACGGTCATTGCAGGATCCTTAGCAATGCGT\n' >query.fa
printf '>empty\r\n>chr2\r\nNNNNNacgcattgctaagga\r\nTCCTGCAATGACCGT\r\n' >database.fa
: >empty.fa

"$dna" query.fa - --json <database.fa >out
python3 -c '
import json
assert json.load(open("out"))["hits"] == [
    {"query": "a\"b\033[1m", "query_start": 1, "database": "chr2", "database_start": 6,
     "strand": "-", "length": 30, "score": 30}]'
"$dna" query.fa database.fa >out
grep -E '^a"b\\u001b\[1m +1 +chr2 +6 +- +30 +30$' out
"$dna" query.fa database.fa --min-score 31 | grep '^hits  *0$'
"$dna" empty.fa empty.fa --json | grep -F '"hits": []'
"$dna" --help | grep Example

refuses() {
  local status=0
  "$dna" "${@:2}" 2>err || status=$?
  [[ $status == 2 && $(<err) == "pipeline-dna: $1" ]]
}
printf '>p\nACGT\nMEEP\n' >protein.fa
refuses "protein.fa:3: 'E' is not a nucleotide code" query.fa protein.fa
refuses "absent.fa: No such file or directory" absent.fa database.fa
refuses ".: Is a directory" query.fa .
refuses "--min-score takes a positive whole number, not '2x'" query.fa database.fa --min-score 2x
refuses "give two FASTA files, the query and the database; see --help" query.fa
