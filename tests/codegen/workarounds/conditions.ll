; A uniform comparison of 64-bit integers decides both a select and a branch.
; arch: gfx942 gfx90a
; words: [3, 0, 5, 0, 11, 22] + [0] * 58
; symptom: result 22
define amdgpu_kernel void @k(ptr addrspace(1) %words) {
entry:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %words, i32 %t
  %x = load i32, ptr addrspace(1) %own
  %arguments = load <6 x i32>, ptr addrspace(1) %words
  %pair = shufflevector <6 x i32> %arguments, <6 x i32> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %longs = bitcast <4 x i32> %pair to <2 x i64>
  %n = extractelement <2 x i64> %longs, i32 0
  %m = extractelement <2 x i64> %longs, i32 1
  %a = extractelement <6 x i32> %arguments, i32 4
  %b = extractelement <6 x i32> %arguments, i32 5
  %more = icmp sgt i64 %n, %m
  %chosen = select i1 %more, i32 %a, i32 %b
  %new = call i32 @llvm.amdgcn.readlane(i32 %t, i32 %chosen)
  br i1 %more, label %after, label %less
less:
  store volatile i32 %new, ptr addrspace(1) %own
  br label %after
after:
  store i32 %new, ptr addrspace(1) %own
  ret void
}
