;; The inner loops of the vector scan. src/models/embed/scan-kernel.ts lays out the memory and documents the formats.
(module
  (memory (export "memory") 1)

  ;; Writes a 16-bit distance for each row of sign bits: the sum of the weights of the dimensions in which the row
  ;; and the query differ in sign. A weight is 0 to 3, held as two bit planes.
  ;; For every 16 bytes of a row, $probe has 48: the query's signs, the low plane and the high plane.
  ;; The counts are scalar because x64 has no SIMD one, and its emulation is slower.
  (func (export "distances") (param $probe i32) (param $row i32) (param $rowBytes i32) (param $count i32) (param $out i32)
    (local $outEnd i32) (local $rowEnd i32) (local $at i32) (local $differing i64) (local $low i64) (local $high i64)
    (local.set $outEnd (i32.add (local.get $out) (i32.shl (local.get $count) (i32.const 1))))
    (block $done
      (loop $rows
        (br_if $done (i32.ge_u (local.get $out) (local.get $outEnd)))
        (local.set $low (i64.const 0))
        (local.set $high (i64.const 0))
        (local.set $at (local.get $probe))
        (local.set $rowEnd (i32.add (local.get $row) (local.get $rowBytes)))
        (loop $blocks
          (local.set $differing (i64.xor (i64.load (local.get $row)) (i64.load (local.get $at))))
          (local.set $low
            (i64.add (local.get $low) (i64.popcnt (i64.and (local.get $differing) (i64.load offset=16 (local.get $at))))))
          (local.set $high
            (i64.add (local.get $high) (i64.popcnt (i64.and (local.get $differing) (i64.load offset=32 (local.get $at))))))
          (local.set $differing (i64.xor (i64.load offset=8 (local.get $row)) (i64.load offset=8 (local.get $at))))
          (local.set $low
            (i64.add (local.get $low) (i64.popcnt (i64.and (local.get $differing) (i64.load offset=24 (local.get $at))))))
          (local.set $high
            (i64.add (local.get $high) (i64.popcnt (i64.and (local.get $differing) (i64.load offset=40 (local.get $at))))))
          (local.set $at (i32.add (local.get $at) (i32.const 48)))
          (local.set $row (i32.add (local.get $row) (i32.const 16)))
          (br_if $blocks (i32.lt_u (local.get $row) (local.get $rowEnd))))
        (i64.store16 (local.get $out) (i64.add (local.get $low) (i64.shl (local.get $high) (i64.const 1))))
        (local.set $out (i32.add (local.get $out) (i32.const 2)))
        (br $rows))))

  ;; The dot product of an int16 query and an int8 row. $length is a multiple of 16.
  (func (export "dot") (param $query i32) (param $row i32) (param $length i32) (result i32)
    (local $end i32) (local $sum v128)
    (local.set $end (i32.add (local.get $row) (local.get $length)))
    (loop $blocks
      (local.set $sum
        (i32x4.add
          (local.get $sum)
          (i32x4.add
            (i32x4.dot_i16x8_s (v128.load8x8_s (local.get $row)) (v128.load (local.get $query)))
            (i32x4.dot_i16x8_s (v128.load8x8_s offset=8 (local.get $row)) (v128.load offset=16 (local.get $query))))))
      (local.set $query (i32.add (local.get $query) (i32.const 32)))
      (local.set $row (i32.add (local.get $row) (i32.const 16)))
      (br_if $blocks (i32.lt_u (local.get $row) (local.get $end))))
    (i32.add
      (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
      (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum))))))
