# One case a line, run in order in one folder. The models that it names are kept.
head -n 401 examples/patients.csv >p.csv; head -n 401 examples/credit.csv >c.csv; head -n 61 examples/clicks.csv >k.csv
oddsmith fit c.csv -t defaulted -o models/l2.json --json
oddsmith fit c.csv -t defaulted -p yes --penalty l1 --C 0.2 --missing flag --bin age:30,50 --log amount --threshold f1 -o models/l1.json --json
oddsmith fit c.csv -t defaulted --penalty elasticnet --l1-ratio 0.3 --lambda 2 --unpenalized age --interact purpose:housing --features age,purpose,housing --output models/elasticnet.json --json
oddsmith fit p.csv --target event --positive 1 --penalty none --features age,sex,smoking,bmi --spline age --interact age:sex --reference smoking=never --cluster clinic -o models/none.json --json
oddsmith fit p.csv -t event --penalty firth --features age,bmi,diabetes --interact age:bmi --ci profile --level 0.9 --missing drop -o models/firth.json --json
oddsmith fit k.csv -t clicks --trials impressions --features device,position --categorical position --no-fit-intercept --no-scale --cv 0 -o models/trials.json --json
oddsmith fit p.csv -t event --features age,sex --offset cholesterol --missing drop --na NA,120 --class-weight balanced -o models/offset.json --json
oddsmith define -t event -p 1 --negative 0 --intercept -5 --coef age=0.05 --coef sex=male=0.4 --coef 'log1p(bmi)=0.1' --steepness 1.5 -o models/defined.json
oddsmith calibrate p.csv -m models/defined.json -o models/calibrated.json --json
oddsmith calibrate p.csv --model models/defined.json --intercept-only -o m.json --json
awk -F, 'NR > 1 { print $10, "1:" $3, ($4 == "male" ? "3:1" : "7:1") }' p.csv >p.svm
oddsmith fit p.svm --format libsvm -o models/sparse.json --json
oddsmith fit p.csv -t event --ignore clinic --C auto --cv 3 --seed 1 --threshold recall=0.9 --save-predictions s.csv --report r.html --json
oddsmith fit p.csv -t event --penalty l2 --C 1se --holdout 0.3 --in-order --threshold precision=0.999 --bins 5 --bins-by quantile --json
oddsmith fit p.csv -t event --group clinic --threshold youden --bins-by width --missing impute --class-weight none --solver auto --checks --scale --fit-intercept --json
oddsmith fit p.csv -t event --fold-column smoking --threshold cost=5:1 --no-checks --no-inference --features age --tol 1e-8 --json
oddsmith fit p.csv -t event --features age --penalty none --robust --ci wald --inference --threshold flag=0.1 --missing error --json
oddsmith fit p.csv -t event --solver gd --learning-rate 0.05 --steps 5 --trace --json
oddsmith fit p.csv -t event --max-iter 1 --json
printf 'y,x\n0,1\n0,2\n0,3\n1,2.5\n1,5\n1,6\n' | oddsmith fit - -t y --C 1e12 --cv 3 --max-iter 8 --json
cut -d, -f4,10 p.csv >t.csv; oddsmith fit p.csv -t event --features sex --weights age --test t.csv --json
oddsmith fit p.csv -t event --format csv --delimiter , --decimal . --header --skip 0 --encoding windows-1252 --threads 2 --memory 1G --temp-dir . --json
printf '1;2,5\n0;1,5\n1;1,2\n0;2,2\n' | oddsmith fit - -t 1 --no-header --decimal , --C auto --json
printf 'y,x\n1,2\n0,1\n0,3\n' | oddsmith fit - -t y --format auto --decimal auto --C auto --cv 0 --json
oddsmith fit examples/machines.csv -t failure --cv 0 --json
oddsmith fit c.csv -t defaulted --features late_payments --bin late_payments --json
printf 'y,a,b,k,c\n1,1,2,7,x\n0,2,4,7,X\n1,3,6,7,X\n0,2,4,7,x\n0,1,2,7,x\n1,2,4,7,x\n,1,2,7,x\n' | oddsmith fit - -t y --penalty none --cv 0 --json
printf 'y,x\n0,1\n0,2\n0,3\n1,2.5\n1,5\n1,6\n' | oddsmith fit - -t y --penalty none --cv 3 --json
printf 'y,x,p\n0,1,1%%\n1,2,3%%\ny,x,p\n0,3,2%%\n,,\n1,5,2%%\n0,4,1%%\nTotal,15,9%%\n' | oddsmith fit - -t y --cv 0 --json
printf 'y\tx\n0\t1.234\n1\t2.345\n0\t3.456\n' | oddsmith fit - -t y --cv 0 --json
printf 'y\tx\na\t0\t1\nb\t1\t2\nc\t0\t3\nd\t1\t5\n' | oddsmith fit - -t y --cv 0 --json
(echo y,x; seq 100 | awk '{ print $1 % 2 "," ($1 % 3 ? $1 : "none") }') | oddsmith fit - -t y --cv 0 --json
seq 1000 | awk '{ printf $1 % 2; for (k = 0; k < 50; k++) printf " %d:1", 50 * $1 + k; print "" }' >wide.svm; oddsmith fit wide.svm --cv 0 --memory 10M --json
oddsmith predict c.csv -m models/l2.json --keep loan_id --logit --notes --raw --reasons 2 --threshold 0.2 -o s.csv
oddsmith fit c.csv -t defaulted --features age,housing --bin age -o card.json --json
oddsmith predict c.csv -m card.json --points --base-points 500 --base-odds 20 --pdo 40
printf 'age,sex,bmi,probability\n50,other,20,1\n' >new.csv; oddsmith predict new.csv -m models/calibrated.json --keep probability
printf 'age,purpose,housing\n,yacht,rent\n' >new.csv; oddsmith predict new.csv -m models/elasticnet.json
oddsmith predict new.csv -m models/elasticnet.json --strict
printf 'age\n50\n\n60\n' >new.csv; oddsmith define --coef age=-0.1 -t event -o m.json >log; oddsmith predict new.csv -m m.json
oddsmith calibrate p.csv -m m.json -o m2.json --json
oddsmith evaluate c.csv -m models/l2.json --threshold f1 --report r.html --json
oddsmith evaluate p.csv -t event --score age --json
oddsmith evaluate p.csv -t diabetes --score event --json
printf 'y,s\n0,0.1\n,0.5\n1,0.9\n' | oddsmith evaluate - -t y --score s --json
oddsmith evaluate --counts 203,9,4,353 --json
oddsmith explain -m models/none.json --json
oddsmith explain -m models/none.json age=60 sex=male smoking=never bmi=25 --json
oddsmith define --intercept -4 --coef x:x=1 -o m.json >log; oddsmith explain -m m.json --solve x --probability 0.5 x=5 --json
oddsmith export -m models/none.json --to c --prefix risk
oddsmith export -m models/none.json --to onnx -o m.onnx
oddsmith export -m card.json --to scorecard
oddsmith export -m models/l2.json --to sql --dialect sqlite --table loans
oddsmith export -m models/l2.json --to sql --dialect postgres
oddsmith export -m models/l2.json --to sql --dialect duckdb
oddsmith export -m models/l2.json --to sql --dialect spark
oddsmith --version && oddsmith help fit && oddsmith fit -h && oddsmith fit --help
oddsmith fit absent.csv -t y
oddsmith fit p.csv -t event --no-such-flag
printf 'y,x\n0,1\n0,2\n1,3\n1,4\n' | oddsmith fit - -t y --penalty none
