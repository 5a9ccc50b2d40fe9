#include "Backpack.h"

#include "Net/UnrealNetwork.h"

UBackpack::UBackpack()
{
	SetIsReplicatedByDefault(true);
}

void UBackpack::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME_CONDITION(UBackpack, Supplies, COND_OwnerOnly);
}

void UBackpack::Stow(FName Kind, int32 Count)
{
	for (FSupply& Stack : Supplies.Stacks)
	{
		if (Stack.Kind == Kind)
		{
			Stack.Count += Count;
			Supplies.MarkArrayDirty();
			return;
		}
	}

	FSupply& Added = Supplies.Stacks.AddDefaulted_GetRef();
	Added.Kind = Kind;
	Added.Count = Count;
	Supplies.MarkItemDirty(Added);
}

void UBackpack::ServerDiscard_Implementation(FName Kind)
{
	const int32 Removed = Supplies.Stacks.RemoveAll([Kind](const FSupply& Stack) { return Stack.Kind == Kind; });
	if (Removed > 0)
	{
		Supplies.MarkArrayDirty();
	}
}
